// Euclid's algorithm: each trip makes (a, b) into (b, a % b), while b is not 0.
//
// Take the sizes b0, b1, b2 of three values of b in a row. Then b1 < b0 and b2 = b0 mod b1, so
// b2 < b0 / 2. Thus b is 0 within 2 ceil(log(b0 + 1, 2)) trips. A test of the remainder itself
// fails a trip sooner.

#include "analysis/bounds/rules/rules.h"
#include "analysis/formula/operations.h"

namespace scevd {
namespace {

/// The remainder that b becomes, if a becomes b.
const llvm::BinaryOperator *remainderFor(const llvm::PHINode &b, const llvm::Loop &loop) {
  const llvm::BasicBlock *latch = loop.getLoopLatch();
  const auto *next = llvm::dyn_cast<llvm::BinaryOperator>(b.getIncomingValueForBlock(latch));
  if (next == nullptr || next->getOperand(1) != &b ||
      !llvm::is_contained({llvm::Instruction::SRem, llvm::Instruction::URem}, next->getOpcode()))
    return nullptr;
  const auto *a = llvm::dyn_cast<llvm::PHINode>(next->getOperand(0));
  const bool follows = a != nullptr && a->getParent() == loop.getHeader() &&
                       a->getIncomingValueForBlock(latch) == &b;
  return follows ? next : nullptr;
}

/// For a small b, that it falls on each trip says more.
Limit orByGap(Limit limit, const TestFacts &test) {
  const std::optional<Limit> other = limitByGap(test);
  if (other && !other->premises.hasOpenCondition(test.facts())) {
    limit.passes = minOf(limit.passes, other->passes);
    limit.premises.add(other->premises);
  }
  return limit;
}

} // namespace

std::optional<Limit> limitByEuclid(const TestFacts &test) {
  const Comparison &stay = *test.test.stay;
  const auto *bound = llvm::dyn_cast<llvm::ConstantInt>(stay.right);
  if (!test.test.everyTrip || test.loop.getLoopPreheader() == nullptr || bound == nullptr ||
      llvm::ICmpInst::compare(llvm::APInt::getZero(bound->getBitWidth()), bound->getValue(),
                              stay.predicate))
    return std::nullopt;
  for (llvm::PHINode &b : test.loop.getHeader()->phis()) {
    const llvm::BinaryOperator *next = remainderFor(b, test.loop);
    if (next == nullptr || (stay.left != &b && stay.left != next))
      continue;
    const Sign sign = next->getOpcode() == llvm::Instruction::SRem ? Sign::Signed : Sign::Unsigned;
    Premises premises = test.stayPremises.stated();
    const Expr start =
        test.lifter.lift(*b.getIncomingValueForBlock(test.loop.getLoopPreheader()), sign, premises);
    const bool needsPositive =
        stay.left == &b &&
        llvm::is_contained({llvm::CmpInst::ICMP_SGT, llvm::CmpInst::ICMP_SGE}, stay.predicate);
    const Expr size = maxOf(start, needsPositive ? 0 : -start);
    return orByGap({Limit::Kind::AtMost, logOf(maxOf(size, 0) + 1, 2) * 2, premises}, test);
  }
  return std::nullopt;
}

} // namespace scevd
