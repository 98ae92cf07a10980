// A term that is a polynomial in the trip k has a sum in closed form. So have two kinds that are
// one piece by piece:
//
// - Tiles. For s >= 1, max(min(s, a - s k), 0) is the part of 0 … a that lies between s k and
//   s k + s. Over n trips these parts add up to max(min(a, s n), 0).
// - A max or min of two lines is one of them before they cross, and the other after.

#include "analysis/bounds/count.h"
#include "analysis/bounds/sums/methods.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/formula/tidy.h"

namespace scevd {
namespace {

bool isPair(const Atom &atom) {
  return (atom.op == Op::Max || atom.op == Op::Min) && atom.args.size() == 2;
}

/// Where `count` is `max(n + c, 0)`, a sum over that many trips is empty unless n = count - c.
/// Writing n so leaves one unknown, and the total factors: `m * (m - 1) / 2`.
Expr inTermsOfCount(const Expr &term, const Expr &count) {
  const Atom *most = count.soleAtom();
  if (most == nullptr || most->op != Op::Max || most->args.size() != 2 || !most->args[1].is(0))
    return term;
  const Expr name = most->args[0] - most->args[0].offset();
  if (name.soleAtom() == nullptr)
    return term;
  return term.replace([&](const Atom &atom) -> std::optional<Expr> {
    return compare(atom, *name.soleAtom()) == 0 ? std::optional(count - most->args[0].offset())
                                                : std::nullopt;
  });
}

/// The minima and maxima that depend on the trip, outermost first.
std::vector<Expr> movingPairsIn(const Expr &term, const Expr &trip) {
  std::vector<Expr> pairs;
  (void)term.any([&](const Atom &atom) {
    if (isPair(atom) && makeAtom(atom.op, atom.args).mentions(trip))
      pairs.push_back(makeAtom(atom.op, atom.args));
    return false;
  });
  return pairs;
}

class Sum {
public:
  Sum(const Expr &trip, const Expr &count, const Facts &facts)
      : trip_(trip), count_(count), facts_(facts) {}

  [[nodiscard]] std::optional<Expr> of(const Expr &term) const {
    if (!term.mentions(trip_))
      return term * count_;
    if (std::optional<Expr> whole = sumOver(inTermsOfCount(term, count_), trip_, count_))
      return whole;
    const std::vector<Expr> pairs = movingPairsIn(term, trip_);
    if (std::optional<Expr> tiled = ofTiles(term, pairs))
      return tiled;
    for (const Expr &pair : pairs)
      if (const std::optional<Line> lead = leadOf(*pair.soleAtom());
          lead && lead->step.isConstant())
        return acrossCrossing(term, pair, *lead);
    return std::nullopt;
  }

private:
  /// A value that is `base` and one tile of `length`.
  struct Tiling {
    Expr base;
    Expr length;
    Expr size;
  };

  /// By how much the first argument is ahead, if that moves in a straight line.
  [[nodiscard]] std::optional<Line> leadOf(const Atom &pair) const {
    std::optional<Line> lead = asLine(pair.args[0] - pair.args[1], trip_);
    return lead && !lead->step.is(0) ? lead : std::nullopt;
  }

  [[nodiscard]] std::optional<Expr> ofTiles(const Expr &term, llvm::ArrayRef<Expr> pairs) const {
    const std::optional<Line> scaled = pairs.empty() ? std::nullopt : asLine(term, pairs.front());
    if (!scaled || scaled->step.mentions(trip_))
      return std::nullopt;
    for (const Expr &pair : pairs)
      for (const Tiling &tiling : tilingsBy(*pair.soleAtom()))
        if (const auto rest = sumOver(scaled->start + scaled->step * tiling.base, trip_, count_);
            rest && isTile(pairs.front() - tiling.base, tiling.length, tiling.size))
          return *rest + scaled->step * covered(tiling.length, tiling.size);
    return std::nullopt;
  }

  /// Guesses. One argument gains a tile's size on the other each trip. A min cuts the end of the
  /// last tile short, and a max keeps those after it from being negative.
  [[nodiscard]] std::vector<Tiling> tilingsBy(const Atom &pair) const {
    const std::optional<Line> lead = leadOf(pair);
    const std::int64_t sign = lead && facts_.proves(lead->step) ? 1 : -1;
    const Expr size = lead ? lead->step * sign : 0;
    if (size.is(1) || !facts_.proves(size - 1))
      return {};
    if (pair.op == Op::Max)
      return {{0, -lead->start * sign, size}};
    const Expr length = size - lead->start * sign;
    return {{0, length, size}, {pair.args[sign > 0 ? 0 : 1] - size, length, size}};
  }

  [[nodiscard]] bool coversJust(const Expr &length, const Expr &size) const {
    return facts_.simplify(maxOf(ceilOf(length, size), 0)) == facts_.simplify(count_);
  }

  [[nodiscard]] bool isTile(const Expr &value, const Expr &length, const Expr &size) const {
    const Expr left = length - size * trip_;
    Facts facts = facts_.with(count_ - 1 - trip_);
    if (coversJust(length, size))
      facts.add(left - 1);
    const std::array forms{maxOf(minOf(size, left), 0), minOf(size, maxOf(left, 0))};
    return llvm::any_of(forms, [&](const Expr &tile) {
      const Expr excess = facts.simplify(tidy(value) - tidy(tile));
      return facts.proves(excess) && facts.proves(-excess);
    });
  }

  [[nodiscard]] Expr covered(const Expr &length, const Expr &size) const {
    return maxOf(coversJust(length, size) ? length : minOf(length, size * count_), 0);
  }

  [[nodiscard]] std::optional<Expr> acrossCrossing(const Expr &term, const Expr &pair,
                                                   const Line &lead) const {
    const Atom &atom = *pair.soleAtom();
    const bool falls = lead.step.offset() < 0;
    const std::size_t early = falls == (atom.op == Op::Max) ? 0 : 1;
    const Expr meeting = ceilOf(falls ? lead.start : -lead.start, abs(lead.step.offset()));
    const Expr crossing = facts_.simplify(minOf(maxOf(meeting, 0), count_));
    const Expr late = term.replace(pair, atom.args[1 - early]);
    const auto before = sumOver(term.replace(pair, atom.args[early]) - late, trip_, crossing);
    const auto all = sumOver(late, trip_, count_);
    if (!before || !all)
      return std::nullopt;
    // Where the crossing is a quotient, its powers make a formula that nobody can read.
    constexpr unsigned largestWithQuotient = 24;
    const Expr sum = *before + *all;
    const bool isPlain = abs(lead.step.offset()) == 1 || sum.size() <= largestWithQuotient;
    return isPlain ? std::optional(sum) : std::nullopt;
  }

  const Expr &trip_;
  const Expr &count_;
  const Facts &facts_;
};

} // namespace

std::optional<Derived> sumInClosedForm(const Derived &term, const Trips &trips) {
  LoopModel &model = trips.model;
  std::optional<Derived> closed = model.recurrences().closedForm(term);
  if (!closed)
    return std::nullopt;
  const Expr &trip = model.lifter().trip();
  const Expr &count = trips.count.value;
  const Facts facts = trips.facts();
  if (trips.bounding)
    closed = model.withValues(*closed);
  const Expr value = facts.with(count - 1 - trip)
                         .simplify(trips.bounding ? maxOf(closed->value, 0) : closed->value);
  const std::optional<Expr> total = Sum(trip, count, facts).of(value);
  if (!total)
    return std::nullopt;
  Settled settled = settle(closed->premises, model, maxOf(count - 1, 0));
  if (settled.broken || !settled.premises.areCheckable())
    return std::nullopt;
  settled.premises.add(trips.count.premises);
  return model.withValues({facts.simplify(*total), settled.premises});
}

} // namespace scevd
