// `i * i <= n` and `i <= n / i`, where i = i0 + s k with i0 >= 0 and s >= 1.
//
// For n >= 0 both say i <= floor(sqrt(n)), a linear test. Where the square may wrap, it does not
// if the first i beyond that root still has a square that fits. If n only ever falls, as in trial
// division, its start gives a bound.

#include "analysis/bounds/motion/gap.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

/// The test as `counter² <= most`.
struct Square {
  Expr counter;
  Expr most;
  /// The greatest square that does not wrap, if it may.
  std::optional<Int> fits;
};

std::optional<Expr> rootOf(const Expr &square) {
  const Atom *product = square.soleAtom();
  const bool isSquare = product != nullptr && product->op == Op::Product &&
                        product->args.size() == 2 && product->args[0] == product->args[1];
  return isSquare ? std::optional(product->args[0]) : std::nullopt;
}

std::optional<Square> squareIn(const Expr &room, const Lifter &lifter) {
  for (const auto &[factor, atom] : room.terms()) {
    const Expr term(atom);
    if (lifter.isFixed(term))
      continue;
    if (const auto root = rootOf(term); root && factor == -1) {
      // `(i + c) * (i + c)` is multiplied out.
      const Int twice = -room.factorOf(*root->soleAtom());
      const Expr counter = *root + (twice % 2 == 0 ? twice / 2 : Int(0));
      return Square{counter, room + counter * counter};
    }
    if (atom->op == Op::Mod && factor == -1 && atom->args[1].isConstant())
      if (const auto root = rootOf(atom->args[0]))
        return Square{*root, room + term, atom->args[1].offset() - 1};
    const bool divides = (atom->op == Op::Floor || atom->op == Op::Trunc) && factor == 1;
    if (divides && room == term - atom->args[1])
      return Square{atom->args[1], atom->args[0]};
  }
  return std::nullopt;
}

/// The bound on entry, if no trip raises it.
std::optional<Expr> greatestOf(const Expr &most, const TestFacts &test, Premises &premises) {
  const std::optional<Motion> motion = motionOf(test, {.room = most});
  if (!motion || !test.lifter.isFixed(motion->atStart(most)) ||
      !motion->invariants.proves(motion->atStart(most) - most))
    return std::nullopt;
  premises.add(motion->premises);
  return motion->atStart(most);
}

} // namespace

std::optional<Limit> limitBySquare(const TestFacts &test) {
  const std::optional<Square> square = test.stay.kind == Relation::Kind::NonNegative
                                           ? squareIn(test.stay.difference, test.lifter)
                                           : std::nullopt;
  if (!square || !test.test.everyTrip)
    return std::nullopt;
  Premises ofTest;
  for (const Premise &premise : test.stayPremises)
    ofTest.add(premise.untested());
  std::optional<Derived> counter = test.recurrences.closedForm({square->counter, ofTest});
  if (!counter)
    return std::nullopt;
  Premises &premises = counter->premises;
  const std::optional<Expr> straight =
      withoutWraps(counter->value, test.lifter, test.subject, premises);
  const std::optional<Line> line = straight ? asLine(*straight, test.trip()) : std::nullopt;
  const bool isFixed = test.lifter.isFixed(square->most);
  const std::optional<Expr> most =
      isFixed ? square->most : greatestOf(square->most, test, premises);
  if (!line || !most || !line->step.isConstant() || line->step.offset() < 1)
    return std::nullopt;

  const auto require = [&](const Expr &holds, std::string_view otherwise) {
    premises.add({Premise::Kind::Condition, &test.subject, holds, otherwise});
  };
  require(line->start, "starts below zero");
  if (square->fits) {
    const Expr root = apply(Op::Sqrt, {*square->fits});
    const Expr beyond = root - line->step + 1;
    require(root - line->start, "has a square that wraps around");
    require(beyond.offset() > 0 ? beyond * beyond - 1 - *most : -1,
            "has a square that wraps around");
  }
  Expr passes = maxOf(ceilOf(apply(Op::Sqrt, {maxOf(*most, 0)}) + 1 - line->start, line->step), 0);
  if (!test.facts().proves(line->start - 1) && !test.facts().proves(*most))
    passes = minOf(passes, maxOf(*most + 1, 0));
  return Limit{isFixed ? Limit::Kind::Exactly : Limit::Kind::AtMost, passes, premises};
}

} // namespace scevd
