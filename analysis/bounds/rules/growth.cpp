// A value that becomes m x + a on each trip, with m >= 2 and a >= 0, while it is at most b.
//
// Then y = (m - 1) x + a is multiplied by m, and the test passes while y m^k <= t = (m - 1) b + a.
// For y >= 1 that holds for ceil(log(floor(t / y) + 1, m)) values of k. Where the value may wrap,
// it does not if m b + a fits its type. If each trip gives at least 2 x + a, as on the way down a
// heap, the same count is a bound.

#include "analysis/bounds/motion/progression.h"
#include "analysis/bounds/rules/gap_rules.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {

namespace {

std::optional<Limit> byLeastGrowth(const TestFacts &test, const Motion &motion) {
  if (motion.states.empty() || motion.moves.empty() || motion.gap.isOfNext)
    return std::nullopt;
  const Expr &x = motion.states.front()->symbol;
  const Int weight = -motion.gap.room.factorOf(*x.soleAtom());
  const Expr rest = motion.gap.room + x * weight;
  if (weight < 1 || !test.lifter.isFixed(rest))
    return std::nullopt;
  for (const std::int64_t addend : {1, 0}) {
    const Expr first = motion.starts.front() + addend;
    if (test.facts().proves(first - 1) &&
        motion.always([&](const Motion::Move &move) { return move.next[0] - x * 2 - addend; }))
      return Limit{Limit::Kind::AtMost,
                   logOf(maxOf(floorOf(floorOf(rest, weight) + addend, first) + 1, 1), 2),
                   motion.premises};
  }
  return std::nullopt;
}

} // namespace

std::optional<Limit> limitByGrowth(const TestFacts &test, const Motion &motion) {
  std::optional<Progression> x = progressionOf(test, motion);
  if (!x || x->weight > 0)
    return byLeastGrowth(test, motion);
  const bool wraps = !asLine(x->next, x->symbol);
  const Expr period = x->range.hi - x->range.lo + 1;
  const std::optional<Line> line =
      asLine(wraps ? reducedModulo(x->next, period) : x->next, x->symbol);
  if (!line || !test.facts().proves(line->start) || test.facts().refutes(line->step - 2) ||
      (!line->step.isConstant() && !line->start.is(0)))
    return std::nullopt;
  const auto &[addend, factor] = *line;
  const auto require = [&](const Expr &holds, std::string_view otherwise) {
    x->premises.add({Premise::Kind::Condition, &test.subject, holds, otherwise});
  };
  const auto grown = [&](const Expr &value) { return line->step * value + line->start; };
  const Expr first = x->earlier.value_or(x->start);
  const Expr most = floorOf(x->rest, -x->weight);
  require(factor - 2, "does not grow");
  require(addend.is(0) ? first - 1 : (factor - 1) * first + addend - 1, "does not grow");
  if (wraps)
    require(x->range.hi - grown(x->earlier ? maxOf(most, first) : most), "wraps around");

  const Expr start = x->earlier ? grown(first) : first;
  const Expr times = addend.is(0)
                         ? floorOf(most, start)
                         : floorOf((factor - 1) * most + addend, (factor - 1) * start + addend);
  return Limit{kindFor(motion.gap), logOf(maxOf(times + 1, 1), factor), x->premises};
}

} // namespace scevd
