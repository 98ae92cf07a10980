// A value that is divided by d >= 2 on each trip, while it is at least c >= 1: digits, right
// shifts.
//
// After k trips it is floor(x / d^k), which is at least c while d^k <= floor(x / c). That holds for
// ceil(log(floor(x / c) + 1, d)) values of k. A signed `x >> 1` stops at -1, so `x != 0` needs
// x >= 0; but a signed `x / d` rounds toward zero, and takes -x the same way as x.

#include "analysis/bounds/motion/progression.h"
#include "analysis/bounds/rules/gap_rules.h"
#include "analysis/formula/operations.h"

namespace scevd {
namespace {

std::optional<Expr> divisorOf(const Expr &next, const Expr &value, Op rounding) {
  const Atom *division = next.soleAtom();
  if (division == nullptr || division->op != rounding || division->args[0] != value ||
      division->args[1].mentions(value))
    return std::nullopt;
  return division->args[1];
}

Limit digits(const TestFacts &test, Limit::Kind kind, const Expr &value, const Expr &divisor,
             Premises premises) {
  premises.add({Premise::Kind::Condition, &test.subject, divisor - 2, "does not shrink"});
  return {kind, logOf(value + 1, divisor), premises};
}

} // namespace

std::optional<Limit> limitByDivision(const TestFacts &test, const Motion &motion) {
  std::optional<Progression> x = progressionOf(test, motion);
  const std::optional<Expr> divisor = x ? divisorOf(x->next, x->symbol, Op::Floor) : std::nullopt;
  if (!divisor || x->weight < 0)
    return std::nullopt;
  const Expr least = ceilOf(-x->rest, x->weight);
  if (test.facts().refutes(least - 1))
    return std::nullopt;
  x->premises.add(
      {Premise::Kind::Condition, &test.subject, least - 1, "never falls below its bound"});
  return digits(test, kindFor(motion.gap), maxOf(floorOf(x->start, least), 0), *divisor,
                x->premises);
}

std::optional<Limit> limitBySignedDivision(const TestFacts &test) {
  if (test.stay.kind != Relation::Kind::NonZero || !test.test.everyTrip ||
      test.loop.getLoopLatch() == nullptr || test.loop.getLoopPreheader() == nullptr)
    return std::nullopt;
  Premises premises;
  const Expr tested = test.lifter.readingsOf(*test.test.stay, premises).back().difference;
  const std::vector<const Meaning *> states = symbolsIn(tested, Role::State, test.lifter);
  if (states.size() != 1)
    return std::nullopt;
  const Meaning &x = *states.front();
  const Expr next = test.recurrences.nextOf(x, premises);
  const std::optional<Expr> divisor = divisorOf(next, x.symbol, Op::Trunc);
  if (!divisor || !test.lifter.isFixed(*divisor) || (tested != x.symbol && tested != next))
    return std::nullopt;
  const Expr start = test.recurrences.startOf(x, premises);
  const Expr size = maxOf(start, -start);
  return digits(test, Limit::Kind::Exactly, tested == next ? floorOf(size, *divisor) : size,
                *divisor, premises);
}

} // namespace scevd
