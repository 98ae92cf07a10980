// ScalarEvolution's expressions, lifted. Their arithmetic wraps; the facts may show that it does
// not.

#include "analysis/bounds/lift/lifter.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include <numeric>

namespace scevd {
namespace {

constexpr unsigned largestExpression = 64;
constexpr unsigned largestFormula = 120;

/// The sign with which an operation reads its operands, where that matters.
std::optional<Sign> signOfOperands(llvm::SCEVTypes kind) {
  switch (kind) {
  case llvm::scSignExtend:
  case llvm::scSMaxExpr:
  case llvm::scSMinExpr:
    return Sign::Signed;
  case llvm::scZeroExtend:
  case llvm::scPtrToInt:
  case llvm::scUDivExpr:
  case llvm::scUMaxExpr:
  case llvm::scUMinExpr:
  case llvm::scSequentialUMinExpr:
    return Sign::Unsigned;
  default:
    return std::nullopt;
  }
}

std::optional<Expr> combine(llvm::SCEVTypes kind, std::vector<Expr> operands, const Facts &facts) {
  switch (kind) {
  case llvm::scTruncate:
  case llvm::scZeroExtend:
  case llvm::scSignExtend:
  case llvm::scPtrToInt:
    return operands.front();
  case llvm::scAddExpr:
    return std::accumulate(operands.begin(), operands.end(), Expr());
  case llvm::scMulExpr:
    return apply(Op::Product, std::move(operands));
  case llvm::scUDivExpr:
    if (!facts.proves(operands[1] - 1))
      return std::nullopt;
    return apply(Op::Floor, std::move(operands));
  case llvm::scSMaxExpr:
  case llvm::scUMaxExpr:
    return facts.simplify(apply(Op::Max, std::move(operands)));
  case llvm::scSMinExpr:
  case llvm::scUMinExpr:
  case llvm::scSequentialUMinExpr:
    return facts.simplify(apply(Op::Min, std::move(operands)));
  default:
    return std::nullopt;
  }
}

} // namespace

std::optional<Expr> Lifter::lift(const llvm::SCEV &expression, Sign sign, Premises &premises) {
  if (llvm::isa<llvm::SCEVCouldNotCompute>(expression) ||
      expression.getExpressionSize() > largestExpression)
    return std::nullopt;
  if (const auto *constant = llvm::dyn_cast<llvm::SCEVConstant>(&expression))
    return toInt(constant->getAPInt(), sign);
  if (const auto *unknown = llvm::dyn_cast<llvm::SCEVUnknown>(&expression)) {
    llvm::Value &value = *unknown->getValue();
    if (!canLift(value) || inProgress_.contains(&value))
      return std::nullopt;
    return lift(value, sign, premises);
  }

  std::optional<Expr> unwrapped;
  if (const auto *recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(&expression)) {
    unwrapped = liftRecurrence(*recurrence, sign, premises);
  } else {
    const llvm::SCEVTypes kind = expression.getSCEVType();
    std::vector<Expr> operands;
    unsigned productSize = 1;
    for (const llvm::SCEV *operand : expression.operands()) {
      const std::optional<Expr> lifted =
          lift(*operand, signOfOperands(kind).value_or(sign), premises);
      productSize *= lifted && kind == llvm::scMulExpr ? lifted->size() : 1;
      if (!lifted || productSize > largestFormula)
        return std::nullopt;
      operands.push_back(*lifted);
    }
    unwrapped = combine(kind, std::move(operands), facts_);
  }
  if (!unwrapped || unwrapped->size() > largestFormula)
    return std::nullopt;
  return facts_.wrapped(*unwrapped,
                        copy_.analyses().evolution.getTypeSizeInBits(expression.getType()), sign);
}

/// A recurrence of this loop is a polynomial in the trip.
std::optional<Expr> Lifter::liftRecurrence(const llvm::SCEVAddRecExpr &recurrence, Sign sign,
                                           Premises &premises) {
  constexpr std::size_t mostOperands = 5;
  const llvm::Loop *owner = recurrence.getLoop();
  if (owner == loop_ && recurrence.getNumOperands() <= mostOperands) {
    Expr sum;
    for (const auto [order, operand] : llvm::enumerate(recurrence.operands())) {
      const std::optional<Expr> lifted = lift(*operand, order == 0 ? sign : Sign::Signed, premises);
      if (!lifted)
        return std::nullopt;
      sum = sum + *lifted * binomial(trip(), order);
    }
    return sum;
  }
  if (loop_ == nullptr || owner == loop_ || !owner->contains(loop_))
    return std::nullopt;
  return liftOuterRecurrence(recurrence, sign, premises);
}

/// One of an enclosing loop is fixed here, and is written as its distance from one of that loop's
/// counters.
std::optional<Expr> Lifter::liftOuterRecurrence(const llvm::SCEVAddRecExpr &recurrence, Sign sign,
                                                Premises &premises) {
  const llvm::Loop *owner = recurrence.getLoop();
  llvm::ScalarEvolution &evolution = copy_.analyses().evolution;
  for (llvm::PHINode &counter : owner->getHeader()->phis()) {
    if (counter.getType() != recurrence.getType() || inProgress_.contains(&counter))
      continue;
    const llvm::SCEV *own = evolution.getSCEV(&counter);
    for (const bool opposed : {false, true}) {
      if (opposed && counter.getType()->isPointerTy())
        continue;
      const llvm::SCEV *distance = opposed ? evolution.getAddExpr(&recurrence, own)
                                           : evolution.getMinusSCEV(&recurrence, own);
      if (llvm::isa<llvm::SCEVCouldNotCompute>(distance) ||
          !evolution.isLoopInvariant(distance, owner))
        continue;
      if (const std::optional<Expr> lifted = lift(*distance, sign, premises))
        return *lifted + lift(counter, sign, premises) * (opposed ? -1 : 1);
    }
  }
  return std::nullopt;
}

} // namespace scevd
