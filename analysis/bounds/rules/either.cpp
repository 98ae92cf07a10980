// `a || b`, where each side passes for a number of trips and fails from then on.
//
// The whole passes until the last side fails. A side is evaluated only if those before it failed,
// so its arithmetic may be out of range in a correct program. Such premises are only stated.

#include "analysis/bounds/rules/rules.h"
#include "analysis/formula/operations.h"

namespace scevd {
namespace {

Comparison negated(Comparison comparison) {
  comparison.predicate = llvm::CmpInst::getInversePredicate(comparison.predicate);
  comparison.truth = !comparison.truth;
  return comparison;
}

} // namespace

std::optional<Limit> limitByEither(const TestFacts &test) {
  const Comparison &stay = *test.test.stay;
  std::vector<Comparison> failures = test.test.approach;
  if (stay.left == stay.condition)
    llvm::append_range(failures, conjunctsOf(*stay.condition, !stay.truth));
  else
    failures.push_back(negated(stay));
  if (failures.size() < 2)
    return std::nullopt;
  Limit whole{Limit::Kind::Exactly, 0, test.stayPremises.stated()};
  for (const Comparison &failure : failures) {
    if (!test.lifter.canLift(*failure.left))
      return std::nullopt;
    Premises premises;
    TestFacts side = test;
    side.stay = test.lifter.lift(negated(failure), premises);
    side.onTrip = test.recurrences.closedForm({side.stay.difference, premises.stated()});
    const std::optional<Limit> own = limitByLinearApproach(side);
    if (!own)
      return std::nullopt;
    whole.passes = maxOf(whole.passes, own->passes);
    whole.premises.add(own->premises);
  }
  whole.isOfApproach = !test.test.approach.empty();
  return whole;
}

} // namespace scevd
