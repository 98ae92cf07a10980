// A value that is divided by d >= 2 on each trip, with any test on it alone.
//
// From x >= 0 it is 0 after ceil(log(x + 1, d)) trips, so a test that fails at 0 passes no more
// often: `while (x & 1) x >>= 1`. A test that d divides it passes at 0; but from x >= 1 each
// division is then exact and leaves at least 1, so it passes once less at most.

#include "analysis/bounds/motion/steps.h"
#include "analysis/bounds/rules/rules.h"
#include "analysis/formula/operations.h"

namespace scevd {

std::optional<Limit> limitByDividingOut(const TestFacts &test) {
  if (!test.test.everyTrip || test.loop.getLoopPreheader() == nullptr)
    return std::nullopt;
  Premises premises;
  for (const auto &[kind, tested] : test.lifter.readingsOf(*test.test.stay, premises)) {
    const std::vector<const Meaning *> states = symbolsIn(tested, Role::State, test.lifter);
    if (states.size() != 1 || test.lifter.mentions(tested, Role::Varying))
      continue;
    const Expr &x = states.front()->symbol;
    const Expr next = test.recurrences.nextOf(*states.front(), premises);
    const Atom *division = next.soleAtom();
    if (division == nullptr || (division->op != Op::Floor && division->op != Op::Trunc) ||
        division->args[0] != x || !test.lifter.isFixed(division->args[1]))
      continue;
    const Expr &divisor = division->args[1];
    const bool divides = kind == Relation::Kind::Zero &&
                         (tested == modOf(x, divisor) || tested == x - next * divisor);
    if (!divides && Relation{kind, tested.replace(x, 0)}.decidedBy(test.facts()) != false)
      continue;
    const Expr start = test.recurrences.startOf(*states.front(), premises);
    const Expr spared = divides ? 1 : 0;
    premises.add({Premise::Kind::Condition, &test.subject, divisor - 2, "does not shrink"});
    premises.add({Premise::Kind::Condition, &test.subject, start - spared, "may never change"});
    return Limit{Limit::Kind::AtMost, logOf(maxOf(start, 0) + 1, divisor) - spared, premises};
  }
  return std::nullopt;
}

} // namespace scevd
