// A test whose outcome is known without counting.
//
// One that holds for any state that the types allow never fails: `unsigned i >= 0`. The same goes
// for one that holds on every trip, unless that takes an overflow. One that fails on trip 0 passes
// 0 times. And a test for equality of two values that move apart passes once at most.

#include "analysis/bounds/rules/rules.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

/// Whether the premises can hold for ever. One that moves with the trip is bound to fail.
bool last(const Premises &premises, const Lifter &lifter) {
  return llvm::all_of(premises, [&](const Premise &premise) {
    if (premise.holds)
      return lifter.isFixed(*premise.holds) && premise.kind != Premise::Kind::Condition;
    return premise.kind == Premise::Kind::StrictAliasing;
  });
}

} // namespace

std::optional<Limit> limitByFixedOutcome(const TestFacts &test) {
  if (last(test.stayPremises, test.lifter) && test.stay.decidedBy(test.facts()) == true)
    return Limit{Limit::Kind::Never, 0, test.stayPremises};
  if (!test.onTrip)
    return std::nullopt;
  const auto &[difference, premises] = *test.onTrip;
  const auto outcome = [&](const Expr &value) {
    return Relation{test.stay.kind, value}.decidedBy(test.facts());
  };
  if (outcome(test.facts().simplify(difference.replace(test.trip(), 0))) == false)
    return Limit{Limit::Kind::Exactly, 0, premises};
  if (last(premises, test.lifter) && outcome(difference) == true)
    return Limit{Limit::Kind::Never, 0, premises};

  const std::optional<Line> line = asLine(difference, test.trip());
  if (test.stay.kind == Relation::Kind::Zero && line && test.facts().provesNonZero(line->step))
    return Limit{line->start.is(0) ? Limit::Kind::Exactly : Limit::Kind::AtMost, 1, premises};
  return std::nullopt;
}

} // namespace scevd
