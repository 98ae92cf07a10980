// A value that is shifted left by s on each trip, while its bits l … h - 1 are all 0, with
// s <= h - l: the mantissa of a float is normalised so.
//
// Only y = mod(x, 2^h) matters. While y < 2^l the shift keeps it below 2^h, so the test passes
// while y 2^(s k) < 2^l. For y >= 1 that holds for ceil(log(floor((2^l - 1) / y) + 1, 2^s)) values
// of k.

#include "analysis/bounds/rules/rules.h"
#include "analysis/formula/operations.h"

#include <llvm/IR/PatternMatch.h>

namespace scevd {

std::optional<Limit> limitByNormalising(const TestFacts &test) {
  using namespace llvm::PatternMatch;
  const Comparison &stay = *test.test.stay;
  llvm::Value *tested = nullptr;
  const llvm::APInt *mask = nullptr;
  unsigned lowest = 0;
  unsigned length = 0;
  if (!test.test.everyTrip || test.loop.getLoopPreheader() == nullptr ||
      stay.predicate != llvm::CmpInst::ICMP_EQ || !match(stay.right, m_Zero()) ||
      !match(stay.left, m_c_And(m_ZExtOrSExtOrSelf(m_Value(tested)), m_APInt(mask))) ||
      !mask->isShiftedMask(lowest, length) || lowest + length > test.lifter.bitsOf(*tested))
    return std::nullopt;
  const auto *phi = llvm::dyn_cast<llvm::PHINode>(tested);
  if (phi == nullptr || phi->getParent() != test.loop.getHeader())
    return std::nullopt;

  const Expr period = powerOfTwo(lowest + length);
  Premises premises = test.stayPremises;
  const Expr x = test.lifter.lift(*tested, Sign::Unsigned, premises);
  const Meaning &state = test.lifter.meaningOf(*x.soleAtom());
  const Expr next = reducedModulo(test.recurrences.nextOf(state, premises), period);
  const Int factor = next.factorOf(*x.soleAtom());
  const unsigned shift = floorLog(factor, Int(2));
  if (shift == 0 || shift > length || next != x * powerOfTwo(shift))
    return std::nullopt;
  const Expr low = test.facts().remainder(test.recurrences.startOf(state, premises), period);
  premises = premises.stated();
  premises.add({Premise::Kind::Condition, &test.subject, low - 1, "has no bit to shift up"});
  return Limit{Limit::Kind::Exactly, logOf(floorOf(powerOfTwo(lowest) - 1, low) + 1, factor),
               premises};
}

} // namespace scevd
