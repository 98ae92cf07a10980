// A probe with the one bit p that is shifted by one on each trip, while a fixed word w lacks it.
//
// Downwards only y = mod(w, 2^(p + 1)) matters. If y >= 1, its top bit is ceil(log(y + 1, 2)) - 1,
// and the test passes for each bit above that. Upwards, in a probe of b bits, some bit from p to
// b - 1 is set if mod(w, 2^b) >= 2^p, so the test passes at most b - 1 - p times.

#include "analysis/bounds/rules/rules.h"
#include "analysis/formula/operations.h"

#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

std::optional<Limit> limitOfProbe(const TestFacts &test, llvm::Value &probe, llvm::Value &word) {
  using namespace llvm::PatternMatch;
  llvm::Value *narrow = nullptr;
  const llvm::APInt *start = nullptr;
  const auto *phi = match(&probe, m_ZExtOrSelf(m_Value(narrow)))
                        ? llvm::dyn_cast<llvm::PHINode>(narrow)
                        : nullptr;
  if (phi == nullptr || phi->getParent() != test.loop.getHeader() || !test.lifter.canLift(word) ||
      !match(phi->getIncomingValueForBlock(test.loop.getLoopPreheader()), m_Power2(start)))
    return std::nullopt;
  Premises premises = test.stayPremises;
  const Expr w = test.lifter.lift(word, Sign::Unsigned, premises);
  const Expr x = test.lifter.lift(*narrow, Sign::Unsigned, premises);
  if (!test.lifter.isFixed(w) || x.soleAtom() == nullptr)
    return std::nullopt;
  const unsigned bits = start->getBitWidth();
  const unsigned place = start->logBase2();
  const Expr next = test.recurrences.nextOf(test.lifter.meaningOf(*x.soleAtom()), premises);
  const bool falls = next == floorOf(x, 2);
  if (!falls && reducedModulo(next, powerOfTwo(bits)) != x * 2)
    return std::nullopt;
  const Expr seen = test.facts().remainder(w, powerOfTwo(falls ? place + 1 : bits));
  premises = premises.stated();
  premises.add({Premise::Kind::Condition, phi, seen - powerOfTwo(falls ? 0 : place),
                "finds no bit that is set"});
  return falls ? Limit{Limit::Kind::Exactly, Expr(place + 1) - logOf(seen + 1, 2), premises}
               : Limit{Limit::Kind::AtMost, Expr(bits - 1 - place), premises};
}

} // namespace

std::optional<Limit> limitByBitScan(const TestFacts &test) {
  using namespace llvm::PatternMatch;
  const Comparison &stay = *test.test.stay;
  llvm::Value *one = nullptr;
  llvm::Value *other = nullptr;
  if (!test.test.everyTrip || test.loop.getLoopPreheader() == nullptr ||
      stay.predicate != llvm::CmpInst::ICMP_EQ || !match(stay.right, m_Zero()) ||
      !match(stay.left, m_And(m_Value(one), m_Value(other))))
    return std::nullopt;
  std::optional<Limit> limit = limitOfProbe(test, *one, *other);
  return limit ? limit : limitOfProbe(test, *other, *one);
}

} // namespace scevd
