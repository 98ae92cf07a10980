// `i < n` and its kin, where the gap between the two sides closes by the same amount each trip.
//
// The test passes on trip k while `room - speed * k >= 0`. For speed >= 1 that is while
// k <= room / speed, so it passes max(ceil((room + 1) / speed), 0) times. ScalarEvolution has
// the same count in machine integers; this form says when it holds, where that one is silent or
// rests on `mustprogress`.

#include "analysis/bounds/rules/rules.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {

std::optional<Limit> limitByLinearApproach(const TestFacts &test) {
  if (!test.onTrip || test.stay.kind != Relation::Kind::NonNegative)
    return std::nullopt;
  Premises premises = test.onTrip->premises;
  const std::optional<Expr> gap =
      withoutWraps(test.onTrip->value, test.lifter, test.subject, premises);
  const std::optional<Line> line = gap ? asLine(*gap, test.trip()) : std::nullopt;
  if (!line)
    return std::nullopt;
  const Expr speed = -line->step;
  if (test.facts().proves(-speed))
    return std::nullopt;
  if (!test.facts().proves(speed - 1))
    premises.add({Premise::Kind::Condition, &test.subject, speed - 1, "does not near its bound"});
  return Limit{Limit::Kind::Exactly, maxOf(ceilOf(line->start + 1, speed), 0), premises};
}

} // namespace scevd
