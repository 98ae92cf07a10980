// The meaning of each IR operation in unbounded integers.

#include "analysis/bounds/lift/lifter.h"
#include "analysis/formula/operations.h"
#include "analysis/ir/strings.h"
#include "analysis/ir/tags.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using llvm::Instruction;
using namespace llvm::PatternMatch;

/// Expands one value, read with one sign.
class Expander {
public:
  Expander(Lifter &lifter, llvm::Operator &value, Sign sign, Premises &premises)
      : lifter_(lifter), value_(value), sign_(sign), bits_(lifter.bitsOf(value)),
        premises_(premises) {}

  std::optional<Expr> expand() {
    switch (value_.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::Shl:
      if (hasTag(value_, Tag::PointerDifference))
        return distance();
      return overflowing(llvm::cast<llvm::OverflowingBinaryOperator>(value_));
    case Instruction::UDiv:
    case Instruction::URem:
    case Instruction::LShr:
      return division(Sign::Unsigned);
    case Instruction::SDiv:
    case Instruction::SRem:
    case Instruction::AShr:
      return division(Sign::Signed);
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
      return bitwise();
    case Instruction::SExt:
      return conversion(Sign::Signed);
    case Instruction::ZExt:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
      return conversion(Sign::Unsigned);
    case Instruction::Trunc:
      return conversion(sign_);
    case Instruction::GetElementPtr:
      return address(llvm::cast<llvm::GEPOperator>(value_));
    case Instruction::PHI:
    case Instruction::Select:
      return choice();
    case Instruction::Call:
      return intrinsic();
    case Instruction::ExtractValue:
      return checkedArithmetic();
    default:
      return std::nullopt;
    }
  }

private:
  Expr operand(unsigned index, Sign sign) {
    return lifter_.lift(*value_.getOperand(index), sign, premises_);
  }
  Expr wrapped(const Expr &exact) { return lifter_.facts().wrapped(exact, bits_, sign_); }

  /// 2^amount, for a shift by a known amount that is in range.
  std::optional<Expr> shiftFactor(llvm::Value &amount) {
    const Expr lifted = lifter_.lift(amount, Sign::Unsigned, premises_);
    if (!lifted.isConstant() || lifted.offset() < 0 || lifted.offset() >= bits_)
      return std::nullopt;
    return powerOfTwo(static_cast<std::int64_t>(lifted.offset()));
  }

  std::optional<Expr> arithmetic(unsigned opcode, llvm::User &operation, Sign sign) {
    constexpr unsigned largestProduct = 200;
    const Expr left = lifter_.lift(*operation.getOperand(0), sign, premises_);
    if (opcode == Instruction::Shl) {
      const std::optional<Expr> factor = shiftFactor(*operation.getOperand(1));
      return factor ? std::optional(left * *factor) : std::nullopt;
    }
    const Expr right = lifter_.lift(*operation.getOperand(1), sign, premises_);
    if (opcode != Instruction::Mul)
      return opcode == Instruction::Add ? left + right : left - right;
    if (left.terms().size() * right.terms().size() > largestProduct)
      return std::nullopt;
    return left * right;
  }

  std::optional<Expr> overflowing(const llvm::OverflowingBinaryOperator &operation) {
    const auto isUndefined = [&](Sign sign) {
      return sign == Sign::Signed ? operation.hasNoSignedWrap() : operation.hasNoUnsignedWrap();
    };
    const Sign sign = !isUndefined(sign_) && isUndefined(opposite(sign_)) ? opposite(sign_) : sign_;
    std::optional<Expr> exact = arithmetic(value_.getOpcode(), value_, sign);
    if (!exact)
      return std::nullopt;
    if (isUndefined(sign)) {
      using Kind = Premise::Kind;
      premises_.addWithin(
          *exact, rangeOfType(bits_, sign), lifter_.facts(),
          {sign == Sign::Signed ? Kind::NoSignedOverflow : Kind::NoUnsignedOverflow, &value_});
    }
    return isUndefined(sign_) ? exact : wrapped(*exact);
  }

  /// Two pointers into one object are less than half of the address space apart.
  Expr distance() {
    const Expr exact = operand(0, Sign::Unsigned) - operand(1, Sign::Unsigned);
    premises_.addWithin(exact, rangeOfType(bits_, Sign::Signed), lifter_.facts(),
                        {Premise::Kind::InBounds, &value_});
    return sign_ == Sign::Signed ? exact : wrapped(exact);
  }

  /// `end - p` is undefined unless the two lie whole elements apart.
  Expr distanceInArray(Sign sign) {
    Premises premises;
    const Expr bytes = lifter_.lift(*value_.getOperand(0), sign, premises);
    for (Premise premise : premises) {
      if (premise.kind == Premise::Kind::WholeElements)
        premise.kind = Premise::Kind::InBounds;
      premises_.add(premise);
    }
    return bytes;
  }

  /// Dividing by zero is undefined, so an unsigned divisor is positive.
  std::optional<Expr> division(Sign sign) {
    const unsigned opcode = value_.getOpcode();
    const std::optional<Expr> divisor =
        Instruction::isShift(opcode) ? shiftFactor(*value_.getOperand(1)) : operand(1, sign);
    if (!divisor || divisor->is(0) ||
        (sign == Sign::Signed && !lifter_.facts().proves(*divisor) &&
         lifter_.knownRange(*value_.getOperand(1), sign).lo < 0))
      return std::nullopt;
    const auto *exact = llvm::dyn_cast<llvm::PossiblyExactOperator>(&value_);
    const bool isExact = exact != nullptr && exact->isExact();
    const Expr dividend = isExact && hasTag(*value_.getOperand(0), Tag::PointerDifference)
                              ? distanceInArray(sign)
                              : operand(0, sign);
    const bool roundsDown = sign == Sign::Unsigned || opcode == Instruction::AShr || isExact ||
                            lifter_.facts().proves(dividend);
    Expr result = apply(roundsDown ? Op::Floor : Op::Trunc, {dividend, *divisor});
    if (opcode == Instruction::URem || opcode == Instruction::SRem)
      result =
          roundsDown ? lifter_.facts().remainder(dividend, *divisor) : dividend - *divisor * result;
    return sign == sign_ ? result : wrapped(result);
  }

  std::optional<Expr> bitwise() {
    llvm::Value *other = nullptr;
    const llvm::APInt *mask = nullptr;
    if (match(&value_, m_DisjointOr(m_Value(), m_Value())))
      return wrapped(operand(0, sign_) + operand(1, sign_));
    if (match(&value_, m_Not(m_Value(other))))
      return wrapped(-1 - lifter_.lift(*other, sign_, premises_));
    unsigned lowest = 0;
    unsigned length = 0;
    if (!match(&value_, m_c_And(m_Value(other), m_APInt(mask))) ||
        !mask->isShiftedMask(lowest, length))
      return std::nullopt;
    // One run of ones drops the bits above it, and rounds those below it away.
    Expr kept = lifter_.lift(*other, sign_, premises_);
    if (lowest + length < bits_)
      kept = lifter_.facts().remainder(kept, powerOfTwo(lowest + length));
    return floorOf(kept, powerOfTwo(lowest)) * powerOfTwo(lowest);
  }

  std::optional<Expr> conversion(Sign from) {
    const llvm::Value &source = *value_.getOperand(0);
    if (!lifter_.canLift(source))
      return std::nullopt;
    const Expr exact = operand(0, from);
    const unsigned sourceBits = lifter_.bitsOf(source);
    const bool fits =
        from == sign_ ? sourceBits <= bits_ : from == Sign::Unsigned && sourceBits < bits_;
    return fits ? exact : wrapped(exact);
  }

  std::optional<Expr> address(const llvm::GEPOperator &gep) {
    llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
    llvm::APInt offset(bits_, 0);
    if (!gep.collectOffset(lifter_.copy().function().getDataLayout(), bits_, indices, offset))
      return std::nullopt;
    Expr sum = operand(0, Sign::Unsigned) + toInt(offset, Sign::Signed);
    for (const auto &[index, scale] : indices) {
      if (!lifter_.canLift(*index) || lifter_.bitsOf(*index) > bits_)
        return std::nullopt;
      Expr steps = lifter_.lift(*index, Sign::Signed, premises_);
      if (steps.mentions(Op::Mod) && gep.hasNoUnsignedWrap() && lifter_.bitsOf(*index) == bits_)
        steps = lifter_.lift(*index, Sign::Unsigned, premises_);
      sum = sum + steps * toInt(scale, Sign::Signed);
    }
    if (!gep.hasNoUnsignedSignedWrap())
      return wrapped(sum);
    if (hasTag(value_, Tag::InObject) && lifter_.isFixed(sum))
      lifter_.facts().add(rangeOfType(bits_, Sign::Unsigned).hi - sum);
    premises_.addWithin(sum, rangeOfType(bits_, Sign::Unsigned), lifter_.facts(),
                        {Premise::Kind::InBounds, &value_});
    return sign_ == Sign::Unsigned ? sum : wrapped(sum);
  }

  std::optional<Expr> choice() {
    const llvm::DominatorTree &tree = lifter_.copy().analyses().dominators;
    if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&value_)) {
      llvm::Value *only = phi->hasConstantValue();
      if (only != nullptr && !llvm::isa<llvm::UndefValue>(only))
        return lifter_.lift(*only, sign_, premises_);
    }
    const std::optional<Choice> choice = asChoice(value_, tree);
    const std::vector<Comparison> tests =
        choice ? conjunctsOf(*choice->condition, true) : std::vector<Comparison>();
    if (!choice || tests.size() != 1 || !lifter_.canLift(*tests[0].left))
      return std::nullopt;
    const Relation test = lifter_.lift(tests[0], premises_);
    if (const std::optional<bool> truth = test.decidedBy(lifter_.facts()))
      return lifter_.lift(*truth ? *choice->ifTrue : *choice->ifFalse, sign_, premises_);
    if (test.kind != Relation::Kind::NonNegative)
      return std::nullopt;
    const bool isSigned = llvm::ICmpInst::isSigned(tests[0].predicate);
    return extremum(*choice, test.difference, isSigned ? Sign::Signed : Sign::Unsigned);
  }

  /// A choice that always takes the greater side is a max, and one that takes the lesser a min.
  std::optional<Expr> extremum(const Choice &choice, const Expr &test, Sign sign) {
    Premises ofSides;
    const Expr ifTrue = lifter_.lift(*choice.ifTrue, sign, ofSides);
    const Expr ifFalse = lifter_.lift(*choice.ifFalse, sign, ofSides);
    const Expr lead = ifTrue - ifFalse;
    if (lead.isConstant() && !lead.is(0))
      return std::nullopt;
    const Facts passed = lifter_.facts().with(test);
    const Facts failed = lifter_.facts().with(-test - 1);
    const bool greater = passed.proves(lead) && failed.proves(-lead);
    if (!greater && !(passed.proves(-lead) && failed.proves(lead)))
      return std::nullopt;
    // The side that is not taken may overflow freely, so there is nothing to check.
    for (const Premise &premise : ofSides)
      premises_.add(premise.untested());
    const Expr result = greater ? maxOf(ifTrue, ifFalse) : minOf(ifTrue, ifFalse);
    return sign == sign_ ? result : wrapped(result);
  }

  std::optional<Expr> intrinsic() {
    if (const auto *call = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&value_)) {
      const Sign sign = call->isSigned() ? Sign::Signed : Sign::Unsigned;
      const Expr result = lifter_.facts().simplify(
          apply(call->isMin() ? Op::Min : Op::Max, {operand(0, sign), operand(1, sign)}));
      return sign == sign_ ? result : wrapped(result);
    }
    if (const std::optional<Expr> length = stringLength())
      return wrapped(*length);
    if (match(&value_, m_Intrinsic<llvm::Intrinsic::expect>()))
      return operand(0, sign_);
    if (match(&value_, m_Intrinsic<llvm::Intrinsic::usub_sat>()))
      return wrapped(maxOf(operand(0, Sign::Unsigned) - operand(1, Sign::Unsigned), 0));
    if (match(&value_, m_Intrinsic<llvm::Intrinsic::abs>()))
      return wrapped(maxOf(operand(0, Sign::Signed), -operand(0, Sign::Signed)));
    return std::nullopt;
  }

  /// `strlen` in the loop, of a string that the loop leaves alone.
  std::optional<Expr> stringLength() {
    const auto &call = llvm::cast<llvm::CallInst>(value_);
    const llvm::Loop *loop = lifter_.loop();
    Analyses &analyses = lifter_.copy().analyses();
    llvm::LibFunc callee{};
    if (loop == nullptr || !loop->contains(&call) || !analyses.library.getLibFunc(call, callee) ||
        callee != llvm::LibFunc_strlen)
      return std::nullopt;
    const auto writers = writersOfObject(*call.getArgOperand(0), {loop}, analyses);
    if (!llvm::all_of(writers, [&](auto *each) { return lifter_.copy().hopes(*each, call); }))
      return std::nullopt;
    for (const llvm::Instruction *writer : llvm::ArrayRef(writers).take_front(mostDoubts))
      premises_.add({.kind = Premise::Kind::Unchanged, .subject = writer, .reader = &call});
    const Expr address = operand(0, Sign::Unsigned);
    return lifter_.isFixed(address) ? lifter_.stringLength(address) : std::nullopt;
  }

  std::optional<Expr> checkedArithmetic() {
    llvm::WithOverflowInst *checked = nullptr;
    if (!match(&value_, m_ExtractValue<0>(m_WithOverflowInst(checked))))
      return std::nullopt;
    const std::optional<Expr> exact = arithmetic(checked->getBinaryOp(), *checked, sign_);
    return exact ? std::optional(wrapped(*exact)) : std::nullopt;
  }

  Lifter &lifter_;
  llvm::Operator &value_;
  Sign sign_;
  unsigned bits_;
  Premises &premises_;
};

} // namespace

std::optional<Expr> expand(Lifter &lifter, llvm::Value &value, Sign sign, Premises &premises) {
  auto *operation = llvm::dyn_cast<llvm::Operator>(&value);
  if (operation == nullptr)
    return std::nullopt;
  return Expander(lifter, *operation, sign, premises).expand();
}

} // namespace scevd
