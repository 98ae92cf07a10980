// Assumes all candidates that hold on entry, drops each that some way round does not keep, and
// repeats. What is left holds on every trip, by induction.

#include "analysis/bounds/motion/course.h"

namespace scevd {
namespace {

/// Another trip follows only if the latch's own test passes.
void addTestOfLatch(Steps &steps, Lifter &lifter) {
  const llvm::Loop &loop = *lifter.loop();
  const auto tests = conditionsToReach(*loop.getLoopLatch()->getTerminator(),
                                       [&](auto *to) { return to == loop.getHeader(); });
  for (const Comparison &test : tests.value_or(std::vector<Comparison>())) {
    if (!lifter.canLift(*test.left))
      continue;
    const Relation passed = lifter.lift(test, steps.premises);
    for (Step &way : steps.ways)
      way.guards.push_back(passed);
  }
}

} // namespace

std::optional<Course> courseOf(const Meaning &state, const Facts &onEntry, Lifter &lifter,
                               Recurrences &recurrences) {
  assert(state.role == Role::State);
  std::optional<Steps> steps = stepsOf(state.symbol, *lifter.loop(), lifter, recurrences);
  if (!steps)
    return std::nullopt;
  addTestOfLatch(*steps, lifter);
  const Expr &x = state.symbol;
  Course course{.start = recurrences.startOf(state, steps->premises)};
  course.premises = steps->premises.stated();
  course.invariants = {x - course.start, course.start - x};
  if (x.least() < 0 && onEntry.proves(course.start))
    course.invariants.push_back(x);

  for (std::size_t before = course.invariants.size() + 1; course.invariants.size() < before;) {
    before = course.invariants.size();
    Facts assumed = onEntry;
    for (const Expr &invariant : course.invariants)
      assumed.add(invariant);
    course.ways.clear();
    for (const Step &way : steps->ways) {
      const Facts facts = way.factsOn(assumed);
      if (facts.contradictory())
        continue;
      const Expr next = facts.simplify(way.next.front());
      std::erase_if(course.invariants,
                    [&](const Expr &each) { return !facts.proves(each.replace(x, next)); });
      course.ways.push_back({facts, way.guards, next});
    }
  }
  return course;
}

} // namespace scevd
