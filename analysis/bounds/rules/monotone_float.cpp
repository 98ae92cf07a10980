#include "analysis/bounds/rules/monotone_float.h"

#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using namespace llvm::PatternMatch;
using llvm::APFloat;
using llvm::FCmpInst;

/// What is left once the steps that keep order are taken off.
llvm::Value &rootOf(llvm::Value &value, const llvm::Loop &loop) {
  llvm::Value *inner = nullptr;
  const APFloat *number = nullptr;
  const bool moves = match(&value, m_c_FAdd(m_Value(inner), m_APFloat(number))) ||
                     match(&value, m_FSub(m_Value(inner), m_APFloat(number)));
  const bool scales = !moves && (match(&value, m_c_FMul(m_Value(inner), m_APFloat(number))) ||
                                 match(&value, m_FDiv(m_Value(inner), m_APFloat(number))));
  const bool keepsOrder = moves || scales ? number->isNormal() && (moves || !number->isNegative())
                                          : match(&value, m_FPExt(m_Value(inner))) ||
                                                match(&value, m_FPTrunc(m_Value(inner)));
  return keepsOrder && !loop.isLoopInvariant(&value) ? rootOf(*inner, loop) : value;
}

/// The comparison that holds, with its number on the right.
struct Held {
  llvm::Value *value;
  FCmpInst::Predicate predicate;
  const APFloat *number;

  [[nodiscard]] bool is(FCmpInst::Predicate strict) const {
    return FCmpInst::getStrictPredicate(FCmpInst::getOrderedPredicate(predicate)) == strict;
  }
};

std::optional<Held> heldBy(const FCmpInst &comparison, bool truth) {
  Held held{comparison.getOperand(0),
            truth ? comparison.getPredicate() : comparison.getInversePredicate()};
  if (match(comparison.getOperand(1), m_APFloat(held.number)))
    return held.number->isFinite() ? std::optional(held) : std::nullopt;
  held.value = comparison.getOperand(1);
  held.predicate = FCmpInst::getSwappedPredicate(held.predicate);
  return match(comparison.getOperand(0), m_APFloat(held.number)) && held.number->isFinite()
             ? std::optional(held)
             : std::nullopt;
}

/// The bound that a guard puts on the value from one side. NaN aside.
std::optional<APFloat> boundBy(const Comparison &guard, const llvm::Value &value, bool isUpper) {
  const auto *comparison = llvm::dyn_cast_or_null<FCmpInst>(guard.condition);
  const std::optional<Held> held =
      comparison != nullptr ? heldBy(*comparison, guard.truth) : std::nullopt;
  if (!held)
    return std::nullopt;
  const auto same = m_CombineOr(m_Specific(&value), m_FPExt(m_Specific(&value)));
  if (match(held->value, m_FAbs(same)) && held->is(FCmpInst::FCMP_OLT))
    return isUpper ? *held->number : -*held->number;
  return match(held->value, same) && held->is(isUpper ? FCmpInst::FCMP_OLT : FCmpInst::FCMP_OGT)
             ? std::optional(*held->number)
             : std::nullopt;
}

} // namespace

std::optional<MonotoneTest> asMonotone(const TestFacts &test, const FCmpInst &comparison) {
  const std::optional<Held> held = heldBy(comparison, test.test.stay->truth);
  if (!held || !FCmpInst::isOrdered(held->predicate) ||
      !(held->is(FCmpInst::FCMP_OGT) || held->is(FCmpInst::FCMP_OLT)))
    return std::nullopt;
  auto *phi = llvm::dyn_cast<llvm::PHINode>(&rootOf(*held->value, test.loop));
  if (phi == nullptr || phi->getParent() != test.loop.getHeader() ||
      &rootOf(*phi->getIncomingValueForBlock(test.loop.getLoopLatch()), test.loop) != phi)
    return std::nullopt;
  return MonotoneTest{phi, held->is(FCmpInst::FCMP_OGT)};
}

std::optional<APFloat> furthestStart(const TestFacts &test, const MonotoneTest &monotone) {
  const bool isUpper = monotone.passesAbove;
  const auto outward = isUpper ? APFloat::rmTowardPositive : APFloat::rmTowardNegative;
  llvm::Value &start = *monotone.counter->getIncomingValueForBlock(test.loop.getLoopPreheader());
  const llvm::fltSemantics &format = start.getType()->getFltSemantics();
  std::optional<APFloat> best;
  const auto offer = [&](APFloat bound) {
    bool isInexact = false;
    bound.convert(format, outward, &isInexact);
    if (!best || (isUpper ? bound < *best : bound > *best))
      best = std::move(bound);
  };
  for (const Comparison &guard :
       guardsOf(*test.loop.getHeader(), test.lifter.copy().analyses().dominators))
    if (const std::optional<APFloat> bound = boundBy(guard, start, isUpper))
      offer(*bound);
  if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(start)) {
    const bool isSigned = llvm::isa<llvm::SIToFPInst>(start);
    llvm::ScalarEvolution &evolution = test.lifter.copy().analyses().evolution;
    const llvm::SCEV *whole = evolution.getSCEV(llvm::cast<llvm::CastInst>(start).getOperand(0));
    const llvm::ConstantRange range =
        isSigned ? evolution.getSignedRange(whole) : evolution.getUnsignedRange(whole);
    const std::array ends{range.getUnsignedMin(), range.getUnsignedMax(), range.getSignedMin(),
                          range.getSignedMax()};
    APFloat bound(format);
    bound.convertFromAPInt(ends.at((isSigned ? 2 : 0) + (isUpper ? 1 : 0)), isSigned, outward);
    offer(bound);
  }
  return best;
}

} // namespace scevd
