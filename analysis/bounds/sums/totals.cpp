// The total of a loop is its count summed over the trips of its parent that reach it, and so on
// outwards. A count that is a polynomial in the parent's trip has a sum in closed form.

#include "analysis/bounds/sums/totals.h"

#include "analysis/bounds/count.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"
#include "analysis/formula/text.h"

namespace scevd {
namespace {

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

/// Sums over the trips 0 … count - 1. A max or min of two lines that cross at speed 1 is summed
/// on each side of the crossing.
std::optional<Expr> sum(const Expr &term, const Expr &trip, const Expr &count, const Facts &facts) {
  if (!term.mentions(trip))
    return term * count;
  if (std::optional<Expr> whole = sumOver(inTermsOfCount(term, count), trip, count))
    return whole;
  std::optional<Expr> result;
  (void)term.any([&](const Atom &atom) {
    if ((atom.op != Op::Max && atom.op != Op::Min) || atom.args.size() != 2)
      return false;
    const std::optional<Line> lead = asLine(atom.args[0] - atom.args[1], trip);
    if (!lead || !(lead->step.is(1) || lead->step.is(-1)))
      return false;
    const std::size_t early = lead->step.is(-1) == (atom.op == Op::Max) ? 0 : 1;
    const Expr crossing = facts.simplify(minOf(maxOf(-lead->start * lead->step, 0), count));
    const Expr extremum = makeAtom(atom.op, atom.args);
    const Expr late = term.replace(extremum, atom.args[1 - early]);
    const auto before = sumOver(term.replace(extremum, atom.args[early]) - late, trip, crossing);
    const auto all = sumOver(late, trip, count);
    if (before && all)
      result = *before + *all;
    return true;
  });
  return result;
}

/// One step outwards: from a total per entry into `inner` to one per entry into `outer`.
class Summation {
public:
  Summation(LoopModel &inner, LoopModel &outer)
      : inner_(inner), outer_(outer), entries_(countRuns(outer, *inner.loop().getHeader())) {}

  std::optional<Derived> exact(const std::optional<Derived> &each) {
    return each && entries_.exact ? summed(*each, *entries_.exact, false) : std::nullopt;
  }

  std::optional<Derived> max(const std::optional<Derived> &each) {
    if (!each || !entries_.max)
      return std::nullopt;
    if (std::optional<Derived> total = summed(*each, *entries_.max, true))
      return total;
    // No entry can take more than the greatest count.
    constexpr unsigned tellingBits = 24;
    const Int greatest = each->premises.assumedIn(inner_.facts()).greatest(each->value);
    if (greatest > powerOfTwo(tellingBits))
      return std::nullopt;
    return summed({greatest, each->premises}, *entries_.max, true);
  }

private:
  std::optional<Derived> summed(const Derived &each, const Derived &entries, bool bounding) {
    std::optional<Derived> term = outer_.translate(each, inner_.lifter());
    if (term)
      term = outer_.recurrences().closedForm(*term);
    if (!term)
      return std::nullopt;
    const Expr &trip = outer_.lifter().trip();
    const Facts facts = entries.premises.assumedIn(outer_.facts());
    if (bounding)
      term = outer_.withValues(*term);
    // On a trip that skips the inner loop, its formula may be anything; a bound counts 0 or more.
    const Expr value = facts.with(entries.value - 1 - trip)
                           .simplify(bounding ? maxOf(term->value, 0) : term->value);
    const std::optional<Expr> total = sum(value, trip, entries.value, facts);
    Settled settled = settle(term->premises, outer_, maxOf(entries.value - 1, 0));
    if (!total || settled.broken || !settled.premises.areCheckable())
      return std::nullopt;
    settled.premises.add(entries.premises);
    return outer_.withValues({facts.simplify(*total), settled.premises});
  }

  LoopModel &inner_;
  LoopModel &outer_;
  const Count &entries_;
};

} // namespace

Count sumOverNest(FunctionModel &function, const llvm::Loop &loop) {
  // Names mean their values on entry to the outermost loop, so only there do bindings apply.
  const auto modelOf = [&](const llvm::Loop &level) -> LoopModel & {
    return (level.isOutermost() ? function : function.unbound()).of(level);
  };
  Count count = countRuns(modelOf(loop), function.words.bodyOf(loop));
  for (const llvm::Loop *inner = &loop; !inner->isOutermost() && (count.exact || count.max);
       inner = inner->getParentLoop()) {
    Summation summation(modelOf(*inner), modelOf(*inner->getParentLoop()));
    count.exact = summation.exact(count.exact);
    count.max = count.exact ? count.exact : summation.max(count.max);
  }

  if (count.max)
    count.max->premises = count.max->premises.without(Premise::Kind::CallsReturn);
  return count;
}

} // namespace scevd
