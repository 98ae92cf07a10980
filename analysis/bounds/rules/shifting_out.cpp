// A value of w bits that is shifted left by s on each trip, while it is not 0.
//
// After k trips its low k s bits are 0, so the test passes at most ceil(w / s) times.

#include "analysis/bounds/motion/progression.h"
#include "analysis/bounds/rules/gap_rules.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {

std::optional<Limit> limitByShiftingOut(const TestFacts &test, const Motion &motion) {
  const std::optional<Progression> x = progressionOf(test, motion);
  // With the value at 0, the rest is all the room that there is.
  if (!x || !test.facts().refutes(x->rest) || !x->next.mentions(Op::Mod))
    return std::nullopt;
  const Int period = x->range.hi - x->range.lo + 1;
  const std::optional<Line> line = asLine(reducedModulo(x->next, period), x->symbol);
  if (!line || !line->start.is(0) || !line->step.isConstant())
    return std::nullopt;
  const unsigned shift = floorLog(gcd(abs(line->step.offset()), period), Int(2));
  if (shift == 0)
    return std::nullopt;
  const Expr passes = ceilOf(floorLog(period, Int(2)), shift) - (x->earlier ? 1 : 0);
  return Limit{Limit::Kind::AtMost, passes, x->premises};
}

} // namespace scevd
