// A value that becomes m x + a on each trip, with m >= 2 and a >= 0, while it is at most b.
//
// Then y = (m - 1) x + a is multiplied by m, and the test passes while y m^k <= t = (m - 1) b + a.
// For y >= 1 that holds for ceil(log(floor(t / y) + 1, m)) values of k. Where the value may wrap,
// it does not if m b + a fits its type.

#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/loops/motion/progression.h"
#include "analysis/loops/rules/gap_rules.h"

namespace scevd {

std::optional<Limit> limitByGrowth(const TestFacts &test, const Motion &motion) {
  std::optional<Progression> x = progressionOf(test, motion);
  if (!x || x->weight > 0)
    return std::nullopt;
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
