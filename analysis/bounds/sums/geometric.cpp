// A term of at most a + b x, where each trip multiplies or divides the state x >= 0 by m >= 2 or
// more. Its sum over n trips is at most a n + b Σ x.
//
// If x rises, (m - 1) x is at most what the trip adds to it. Those gains add up to the last value
// less the first, so (m - 1) Σ x <= m last - first. If x falls, (m - 1) x is at most m times what
// the trip takes away, so (m - 1) Σ x <= m first.

#include "analysis/bounds/sums/methods.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {
namespace {

/// Finds a line in x >= 0 that a value never exceeds.
class LineAbove {
public:
  LineAbove(const Expr &x, const Facts &facts) : x_(x), facts_(facts) {}

  [[nodiscard]] std::optional<Line> of(const Expr &value) const {
    Line sum{value.offset(), 0};
    for (const auto &[factor, atom] : value.terms()) {
      std::optional<Line> part = asLine(Expr(atom), x_);
      if (!part && factor > 0)
        part = ofAtom(*atom);
      if (!part)
        return std::nullopt;
      sum = {sum.start + part->start * factor, sum.step + part->step * factor};
    }
    return sum;
  }

private:
  [[nodiscard]] std::optional<Line> ofAtom(const Atom &atom) const {
    if (atom.op == Op::Product)
      return ofProduct(atom);
    if (atom.op == Op::Min || atom.op == Op::Max)
      return ofExtremum(atom);
    const std::optional<Line> dividend =
        isDivision(atom) && !atom.args[1].mentions(x_) ? of(atom.args[0]) : std::nullopt;
    if (!dividend)
      return std::nullopt;
    return Line{ceilOf(dividend->start, atom.args[1]), ceilOf(dividend->step, atom.args[1])};
  }

  static bool isDivision(const Atom &atom) {
    return llvm::is_contained({Op::Floor, Op::Ceil, Op::Trunc, Op::Quotient}, atom.op);
  }

  /// Of the arguments of a min, one that moves with x makes the better use of the series.
  [[nodiscard]] std::optional<Line> ofExtremum(const Atom &atom) const {
    std::optional<Line> found;
    for (const Expr &arg : atom.args) {
      std::optional<Line> own = of(arg);
      if (atom.op == Op::Min && own && !own->step.is(0))
        return own;
      if (atom.op == Op::Max && !own)
        return std::nullopt;
      if (atom.op == Op::Max)
        found = found ? Line{maxOf(found->start, own->start), maxOf(found->step, own->step)} : own;
    }
    return found;
  }

  [[nodiscard]] std::optional<Line> ofProduct(const Atom &product) const {
    Expr fixed = 1;
    std::vector<Expr> moving;
    for (const Expr &factor : product.args) {
      if (factor.mentions(x_))
        moving.push_back(factor);
      else
        fixed = fixed * factor;
    }
    std::optional<Line> line;
    if (moving.size() == 1)
      line = of(moving[0]);
    else if (moving.size() == 2 && moving[0] == x_)
      line = ofBlocks(*moving[1].soleAtom());
    if (!line || !facts_.proves(fixed))
      return std::nullopt;
    return Line{line->start * fixed, line->step * fixed};
  }

  /// For x >= 1, `x * ceil(n / (c x))` is at most `ceil(n / c) + x - 1`.
  [[nodiscard]] std::optional<Line> ofBlocks(const Atom &blocks) const {
    if (!isDivision(blocks) || blocks.args[0].mentions(x_) || !facts_.proves(x_ - 1))
      return std::nullopt;
    const Int factor = blocks.args[1].factorOf(*x_.soleAtom());
    if (factor < 1 || blocks.args[1] != x_ * factor)
      return std::nullopt;
    if (blocks.op == Op::Floor)
      return Line{floorOf(blocks.args[0], factor), 0};
    return Line{ceilOf(blocks.args[0], factor) - 1, 1};
  }

  const Expr &x_;
  const Facts &facts_;
};

/// The greatest small m for which `holds(next, m) >= 0` on every way round; 1 if there is none.
std::int64_t ratioOf(const Course &course, llvm::function_ref<Expr(const Expr &, Expr)> holds) {
  constexpr std::int64_t greatestRatio = 16;
  std::int64_t ratio = 1;
  while (ratio < greatestRatio &&
         llvm::all_of(
             course.ways,
             [&](const Course::Way &way) {
               return way.facts.proves(way.facts.simplify(holds(way.next, ratio + 1)));
             }))
    ++ratio;
  return ratio;
}

/// A bound on the sum of `max(x, 0)` over the trips that reach the inner loop.
std::optional<Derived> seriesOf(const Expr &x, const Course &course, Envelope &envelope) {
  const std::int64_t falls = ratioOf(
      course, [&](const Expr &next, const Expr &m) { return maxOf(x, 0) - maxOf(next, 0) * m; });
  if (falls > 1)
    return Derived{floorOf(maxOf(course.start, 0) * falls, falls - 1)};
  if (x.least() < 0 && !llvm::is_contained(course.invariants, x))
    return std::nullopt;
  const std::int64_t rises =
      ratioOf(course, [&](const Expr &next, const Expr &m) { return next - x * m; });
  std::optional<Derived> last = rises > 1 ? envelope.bound(x, Side::Above) : std::nullopt;
  if (last)
    last->value = maxOf(floorOf(last->value * rises - course.start, rises - 1), 0);
  return last;
}

} // namespace

std::optional<Derived> sumGeometric(const Derived &term, const Trips &trips, Envelope &envelope) {
  assert(trips.bounding);
  for (const Meaning *state : symbolsIn(term.value, Role::State, trips.model.lifter())) {
    const Expr &x = state->symbol;
    const Course *course = envelope.courseOf(*state);
    std::optional<Derived> sum = course != nullptr ? seriesOf(x, *course, envelope) : std::nullopt;
    if (!sum)
      continue;
    Facts facts = envelope.facts();
    for (const Expr &invariant : course->invariants)
      facts.add(invariant);
    const std::optional<Derived> most =
        facts.proves(x) ? envelope.bound(facts.simplify(term.value), Side::Above, x) : std::nullopt;
    const std::optional<Line> line =
        most ? LineAbove(x, facts).of(facts.simplify(most->value)) : std::nullopt;
    if (!line)
      continue;
    sum->value = maxOf(line->start, 0) * trips.count.value + maxOf(line->step, 0) * sum->value;
    sum->value = trips.facts().simplify(sum->value);
    for (const Premises *each :
         {&term.premises, &most->premises, &course->premises, &trips.count.premises})
      sum->premises.add(*each);
    return trips.model.withValues(*sum);
  }
  return std::nullopt;
}

} // namespace scevd
