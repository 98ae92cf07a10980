// The values on a path.

#include "analysis/system/path.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/working_copy.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {

using llvm::Instruction;

Interval rangeOfValue(const llvm::Value &value, Sign sign, const llvm::DataLayout &layout) {
  if (value.getType()->isPointerTy())
    return rangeOfType(layout.getPointerTypeSizeInBits(value.getType()), sign);
  return toInterval(llvm::computeConstantRange(&value, sign == Sign::Signed), sign);
}

unsigned SystemPath::bitsOf(const llvm::Value &value) const {
  return setting_.copy.function().getDataLayout().getTypeSizeInBits(value.getType());
}

Expr SystemPath::anyIn(const Interval &range) {
  return Expr(Symbol{System::firstLocal + locals_++, {}, range});
}

SystemPath::Residue SystemPath::arbitrary(llvm::Value &value) {
  const Sign sign = signOf(value);
  return {anyIn(rangeOfValue(value, sign, setting_.copy.function().getDataLayout())), sign};
}

Expr SystemPath::read(llvm::Value &value, Sign sign) {
  if (const auto known = readings_.find({&value, sign}); known != readings_.end())
    return known->second;
  const Residue residue = evaluate(value);
  const Expr exact = residue.sign == sign ? residue.value : fit(residue.value, bitsOf(value), sign);
  return readings_[{&value, sign}] = exact;
}

/// What is left of the value in a machine integer: one case for each number of wraps.
Expr SystemPath::fit(const Expr &value, unsigned bits, Sign sign) {
  constexpr std::int64_t mostCases = 3;
  const Interval type = rangeOfType(bits, sign);
  const Int period = powerOfTwo(bits);
  const auto wrapsOf = [&](const Int &number) { return floorDiv(number - type.lo, period); };
  Interval wraps{wrapsOf(value.least()), wrapsOf(value.range().hi)};
  if (wraps.hi - wraps.lo >= mostCases) {
    const Polyhedron known(guards_, Polyhedron::Types::All, setting_.budget);
    wraps = {wrapsOf(known.least(value).value_or(value.least())),
             wrapsOf(-known.least(-value).value_or(-value.range().hi))};
  }
  if (wraps.lo == wraps.hi)
    return value - wraps.lo * period;
  if (wraps.hi - wraps.lo >= mostCases || setting_.precision == Precision::Places)
    return anyIn(type);
  std::vector<std::vector<Expr>> cases;
  for (Int count = wraps.lo; count <= wraps.hi; ++count)
    cases.push_back({value - count * period - type.lo, type.hi - (value - count * period)});
  return value - (wraps.lo + static_cast<std::int64_t>(chooseCase(cases).value_or(0))) * period;
}

/// Of the values that the path uses, what dominates its source was computed before that.
bool SystemPath::isOnPath(const Instruction &used) const {
  const llvm::Loop *source = setting_.system.places[source_].loop;
  return source == nullptr ||
         !analyses_.dominators.properlyDominates(used.getParent(), source->getHeader());
}

SystemPath::Residue SystemPath::evaluate(llvm::Value &value) {
  if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(&value))
    return {toInt(constant->getValue(), Sign::Signed), Sign::Signed};
  if (llvm::isa<llvm::ConstantPointerNull>(value))
    return {0, Sign::Unsigned};
  // Each use of `undef` may see another value.
  if (llvm::isa<llvm::UndefValue>(value))
    return arbitrary(value);
  if (const auto known = residues_.find(&value); known != residues_.end())
    return known->second;
  if (const llvm::Value *load = setting_.copy.memory().restsOnTypes.lookup(&value))
    setting_.system.restsOnTypes = load;

  const System::Place &place = setting_.system.places[source_];
  for (const unsigned index : place.variables)
    if (const System::Variable &variable = setting_.system.variables[index];
        variable.value == &value)
      return {variable.symbol, variable.sign};
  auto *instruction = llvm::dyn_cast<Instruction>(&value);
  std::optional<Residue> residue;
  constexpr std::size_t mostValues = 400;
  if (instruction != nullptr && ++evaluated_ <= mostValues) {
    if (isDerived(value))
      residue = derive(*instruction);
    else if (isOnPath(*instruction) && setting_.slice.values.contains(&value))
      residue = compute(*instruction);
  }
  const Residue found = residue ? *residue : arbitrary(value);
  return residues_[&value] = found;
}

SystemPath::Residue SystemPath::derive(Instruction &operation) {
  llvm::Value &first = *operation.getOperand(0);
  if (operation.getType()->isIntegerTy(1) && !operation.isCast()) {
    if (setting_.precision == Precision::Places)
      return arbitrary(operation);
    if (llvm::isa<llvm::ICmpInst>(operation))
      return {decide(operation) ? 1 : 0, Sign::Unsigned};
    if (operation.isBitwiseLogicOp()) {
      const bool truth = decide(first);
      const Expr other = read(*operation.getOperand(1), Sign::Unsigned);
      if (operation.getOpcode() == Instruction::Xor)
        return {truth ? 1 - other : other, Sign::Unsigned};
      const bool isDecided = truth == (operation.getOpcode() == Instruction::Or);
      return {isDecided ? Expr(truth ? 1 : 0) : other, Sign::Unsigned};
    }
  }
  switch (operation.getOpcode()) {
  case Instruction::SExt:
    return {read(first, Sign::Signed), Sign::Signed};
  case Instruction::ZExt:
    return {read(first, Sign::Unsigned), Sign::Signed};
  case Instruction::Trunc:
    return {evaluate(first).value, std::nullopt};
  case Instruction::PtrToInt:
    return {read(first, Sign::Unsigned),
            bitsOf(operation) >= bitsOf(first) ? std::optional(Sign::Unsigned) : std::nullopt};
  case Instruction::GetElementPtr:
    return address(llvm::cast<llvm::GetElementPtrInst>(operation));
  default:
    return arithmetic(operation);
  }
}

SystemPath::Residue SystemPath::arithmetic(Instruction &operation) {
  std::optional<Sign> sign;
  if (operation.hasNoSignedWrap() || operation.hasNoUnsignedWrap())
    sign = operation.hasNoSignedWrap() ? Sign::Signed : Sign::Unsigned;
  // Two pointers into one object are less than half of the address space apart.
  const bool isDistance = hasTag(operation, Tag::PointerDifference);
  const auto operand = [&](unsigned index) {
    llvm::Value &value = *operation.getOperand(index);
    return sign || isDistance ? read(value, sign.value_or(Sign::Unsigned)) : evaluate(value).value;
  };
  const Expr left = operand(0);
  const Expr right =
      operation.isShift()
          ? powerOfTwo(llvm::cast<llvm::ConstantInt>(operation.getOperand(1))->getZExtValue())
          : operand(1);
  if (isDistance)
    sign = Sign::Signed;
  if (sign)
    setting_.system.exact.insert(&operation);
  if (operation.getOpcode() == Instruction::Add)
    return {left + right, sign};
  return {operation.getOpcode() == Instruction::Sub ? left - right : left * right, sign};
}

SystemPath::Residue SystemPath::address(llvm::GetElementPtrInst &step) {
  const llvm::DataLayout &layout = step.getDataLayout();
  const unsigned bits = bitsOf(step);
  llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
  llvm::APInt offset(bits, 0);
  if (!step.hasNoUnsignedSignedWrap() || layout.getIndexTypeSizeInBits(step.getType()) != bits ||
      !step.collectOffset(layout, bits, indices, offset) ||
      llvm::any_of(indices, [&](const auto &index) { return bitsOf(*index.first) > bits; }))
    return arbitrary(step);
  Expr sum = read(*step.getPointerOperand(), Sign::Unsigned) + toInt(offset, Sign::Signed);
  for (const auto &[index, scale] : indices) {
    // With `nuw` too, both readings of an index are the same.
    const bool isUnsigned = step.hasNoUnsignedWrap() && bitsOf(*index) == bits &&
                            evaluate(*index).sign == Sign::Unsigned;
    sum =
        sum + read(*index, isUnsigned ? Sign::Unsigned : Sign::Signed) * toInt(scale, Sign::Signed);
  }
  setting_.system.exact.insert(&step);
  return {sum, Sign::Unsigned};
}

std::optional<SystemPath::Residue> SystemPath::compute(Instruction &instruction) {
  llvm::BasicBlock &block = *instruction.getParent();
  if (auto *join = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    const bool isKnown = waysInto_.contains(&block);
    if (analyses_.loops.isLoopHeader(&block) ||
        (!isKnown && join->getNumIncomingValues() > 1 && setting_.precision == Precision::Places))
      return std::nullopt;
    llvm::BasicBlock &way = *wayInto(block);
    if (!isKnown && block.getUniquePredecessor() == nullptr)
      walk(way, block, analyses_.dominators[&block]->getIDom()->getBlock());
    return evaluate(*join->getIncomingValueForBlock(&way));
  }
  if (setting_.precision == Precision::Places)
    return std::nullopt;
  if (auto *select = llvm::dyn_cast<llvm::SelectInst>(&instruction))
    return evaluate(decide(*select->getCondition()) ? *select->getTrueValue()
                                                    : *select->getFalseValue());
  if (auto *extremum = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
    const Sign sign = extremum->isSigned() ? Sign::Signed : Sign::Unsigned;
    const Expr left = read(*extremum->getLHS(), sign);
    const Expr right = read(*extremum->getRHS(), sign);
    const bool isLess = chooseCase({{right - left - 1}, {left - right}}) == 0;
    return Residue{isLess == extremum->isMin() ? left : right, sign};
  }
  return llvm::isa<llvm::BinaryOperator>(instruction) ? division(instruction) : std::nullopt;
}

std::optional<SystemPath::Residue> SystemPath::division(Instruction &operation) {
  const unsigned opcode = operation.getOpcode();
  const bool truncates = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const bool wantsRest =
      llvm::is_contained({Instruction::URem, Instruction::SRem, Instruction::And}, opcode);
  const Sign sign = truncates || opcode == Instruction::AShr ? Sign::Signed : Sign::Unsigned;
  const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1));
  Int divisor(0);
  if (constant != nullptr && operation.isIntDivRem())
    divisor = toInt(constant->getValue(), sign);
  else if (constant != nullptr && opcode == Instruction::And && constant->getValue().isMask())
    divisor = toInt(constant->getValue(), Sign::Unsigned) + 1;
  else if (constant != nullptr && (opcode == Instruction::LShr || opcode == Instruction::AShr) &&
           constant->getValue().ult(bitsOf(operation)))
    divisor = powerOfTwo(constant->getZExtValue());

  llvm::Value &dividend = *operation.getOperand(0);
  // The low bits are those of any reading.
  if (divisor > 0)
    return divide(opcode == Instruction::And ? evaluate(dividend).value : read(dividend, sign),
                  divisor, truncates, wantsRest, sign);
  if (opcode == Instruction::AShr) {
    const Expr whole = read(dividend, sign);
    const Expr result = anyIn(rangeOfType(bitsOf(operation), sign));
    if (chooseCase({{whole}, {-whole - 1}}) == 0)
      guards_.insert(guards_.end(), {result, whole - result});
    else
      guards_.insert(guards_.end(), {-result - 1, result - whole});
    return Residue{result, sign};
  }
  if (opcode != Instruction::UDiv && opcode != Instruction::URem && opcode != Instruction::LShr)
    return std::nullopt;
  const Expr result = anyIn(rangeOfType(bitsOf(operation), sign));
  guards_.push_back(read(dividend, sign) - result);
  if (opcode == Instruction::URem)
    guards_.push_back(read(*operation.getOperand(1), sign) - 1 - result);
  return Residue{result, sign};
}

SystemPath::Residue SystemPath::divide(const Expr &dividend, const Int &divisor, bool truncates,
                                       bool wantsRest, Sign sign) {
  const Interval range = dividend.range();
  const Expr quotient = anyIn({floorDiv(range.lo, divisor), ceilDiv(range.hi, divisor)});
  const Expr rest = dividend - quotient * divisor;
  const bool roundsUp = truncates && chooseCase({{dividend}, {-dividend - 1}}) == 1;
  const Expr size = roundsUp ? -rest : rest;
  guards_.insert(guards_.end(), {size, divisor - 1 - size});
  return {wantsRest ? rest : quotient, sign};
}

} // namespace scevd
