// `i != n`, where the difference moves by the same amount each trip and must hit zero.
//
// Let the difference be `distance - speed * k` with speed >= 1. It is first zero at
// k = distance / speed, if distance >= 0 and speed divides it. Where the counter wraps modulo m,
// the same holds with the distance taken modulo m: on every earlier trip the difference lies
// strictly between 0 and m. If gcd(speed, m) does not divide the distance, it is never zero.
//
// Another exit may catch the counter before it steps over its bound. The ways round the loop show
// that, since they have passed that exit's test.

#include "analysis/bounds/rules/rules.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

using Kind = Premise::Kind;

struct Approach {
  Expr distance;
  Expr speed;
};

/// Turns the line so that it falls. A step of unknown sign is taken as written, upwards.
std::optional<Approach> approachOf(const std::optional<Line> &line, const Facts &facts) {
  if (!line || line->step.is(0))
    return std::nullopt;
  const bool falls = facts.proves(-line->step) ||
                     (!facts.proves(line->step) && line->step.terms().front().factor < 0);
  return falls ? Approach{line->start, -line->step} : Approach{-line->start, line->step};
}

Limit hit(const TestFacts &test, const Approach &approach, Premises premises) {
  const auto &[distance, speed] = approach;
  premises.add({Kind::Condition, &test.subject, speed - 1, "does not near its bound"});
  premises.add({Kind::Condition, &test.subject, -modOf(distance, speed), "steps over its bound"});
  return {Limit::Kind::Exactly, quotientOf(distance, speed), premises};
}

std::optional<Limit> withoutWrapping(const TestFacts &test) {
  Premises premises = test.onTrip->premises;
  const std::optional<Approach> approach =
      approachOf(asLine(test.onTrip->value, test.trip()), test.facts());
  if (!approach)
    return std::nullopt;
  // A counter that starts beyond its bound must overflow, unless something else ends the loop.
  const auto overflow = llvm::find_if(premises, [&](const Premise &premise) {
    return premise.holds && premise.holds->mentions(test.trip());
  });
  const Kind kind =
      test.onlyWayOut && overflow != premises.end() ? overflow->kind : Kind::Condition;
  premises.add({kind, &test.subject, approach->distance, "starts beyond its bound"});
  return hit(test, *approach, premises);
}

std::optional<Limit> modulo(const TestFacts &test, const Expr &difference, const Expr &modulus,
                            const Premises &premises) {
  std::optional<Approach> approach =
      approachOf(asLine(reducedModulo(difference, modulus), test.trip()), test.facts());
  if (!approach)
    return std::nullopt;
  if (approach->speed.isConstant() && modulus.isConstant() && !premises.hasCondition()) {
    const Expr missed = modOf(approach->distance, gcd(approach->speed.offset(), modulus.offset()));
    if (premises.size() == 0 && test.facts().proves(missed - 1))
      return Limit{Limit::Kind::Never, 0, premises};
  }
  approach->distance = test.facts().remainder(approach->distance, modulus);
  return hit(test, *approach, premises);
}

/// A counter that wraps sooner than the comparison's type: `mod(x, m) == target` needs a target
/// in 0 … m - 1, and then says that x and the target leave the same remainder.
std::optional<Limit> withNarrowCounter(const TestFacts &test) {
  const Expr &difference = test.onTrip->value;
  for (const auto &[factor, atom] : difference.terms()) {
    const Expr target = Expr(atom) - difference * factor;
    if (atom->op != Op::Mod || abs(factor) != 1 || !test.lifter.isFixed(target) ||
        !test.lifter.isFixed(atom->args[1]))
      continue;
    Premises premises = test.onTrip->premises;
    for (const Expr &room : {target, atom->args[1] - 1 - target})
      if (!test.facts().proves(room))
        premises.add({Kind::Condition, &test.subject, room, "wraps around short of its bound"});
    return modulo(test, atom->args[0] - target, atom->args[1], premises);
  }
  return std::nullopt;
}

std::optional<Limit> byItself(const TestFacts &test) {
  if (std::optional<Limit> limit = withoutWrapping(test))
    return limit;
  const Expr period = powerOfTwo(test.lifter.bitsOf(*test.test.stay->left));
  if (std::optional<Limit> limit = modulo(test, test.onTrip->value, period, test.onTrip->premises))
    return limit;
  return withNarrowCounter(test);
}

/// The same count, rounded up and without conditions, if the other exits allow that.
std::optional<Limit> besideOtherExits(const TestFacts &test, const Limit &own) {
  const Expr period = powerOfTwo(test.lifter.bitsOf(*test.test.stay->left));
  const std::optional<Approach> approach =
      approachOf(asLine(reducedModulo(test.onTrip->value, period), test.trip()), test.facts());
  if (test.onlyWayOut || test.loop.getExitingBlock() != nullptr || !approach ||
      approach->speed.is(1))
    return std::nullopt;
  const Expr distance = test.facts().remainder(approach->distance, period);
  Premises alone = own.premises;
  alone.add(hit(test, {distance, approach->speed}, {}).premises);
  std::optional<Limit> caught =
      alone.hasOpenCondition(test.facts()) ? limitByGap(test) : std::nullopt;
  if (!caught || caught->kind != Limit::Kind::Exactly ||
      caught->premises.hasOpenCondition(test.facts()) ||
      test.facts().simplify(caught->passes) !=
          test.facts().simplify(ceilOf(distance, approach->speed)))
    return std::nullopt;
  caught->alone = alone;
  return caught;
}

} // namespace

std::optional<Limit> limitByLinearHit(const TestFacts &test) {
  if (!test.onTrip || test.stay.kind != Relation::Kind::NonZero)
    return std::nullopt;
  const std::optional<Limit> own = byItself(test);
  const std::optional<Limit> caught = own ? besideOtherExits(test, *own) : std::nullopt;
  return caught ? caught : own;
}

} // namespace scevd
