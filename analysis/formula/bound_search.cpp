// Eliminates one atom at a time, as Fourier and Motzkin do, replacing it by something that can
// only make the whole smaller: a bound from a fact, from its definition, or from its range.

#include "analysis/formula/bound_search.h"

#include "analysis/formula/operations.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

class Search {
public:
  explicit Search(const std::vector<Expr> &facts) {
    for (const Expr &fact : facts)
      facts_.push_back(&fact);
  }

  Int lower(const Expr &value, const Int &goal) {
    Int best = value.least();
    if (best >= goal || value.isConstant() || steps_ == 0)
      return best;
    --steps_;
    // Compound atoms sort last. Opening them first lets their parts cancel.
    const Term &pivot = value.terms().back();
    const Expr rest = value - Expr(pivot.atom) * pivot.factor;
    best = byFacts(value, pivot, best, goal);
    if (best < goal)
      best = std::max(best, byDefinition(value, pivot, rest, goal).value_or(best));
    if (best < goal)
      best = std::max(best, lower(rest + pivot.factor * worstValue(pivot), goal));
    return best;
  }

private:
  Int least(const Expr &value) { return lower(value, value.range().hi); }

  /// A bound on x, given that `scale * x >= scaled`.
  Int lowerScaled(const Expr &scaled, const Int &scale, const Int &goal) {
    return ceilDiv(lower(scaled, (goal - 1) * scale + 1), scale);
  }

  Int byFacts(const Expr &value, const Term &pivot, Int best, const Int &goal) {
    for (std::size_t index = facts_.size(); index-- > 0 && best < goal;) {
      const Expr *fact = facts_[index];
      const Int factor = fact == nullptr ? Int(0) : fact->factorOf(*pivot.atom);
      if (factor == 0 || (factor > 0) != (pivot.factor > 0))
        continue;
      facts_[index] = nullptr; // Once on each path, or two facts would undo each other for ever.
      const Expr reduced = value * abs(factor) - *fact * abs(pivot.factor);
      best = std::max(best, lowerScaled(reduced, abs(factor), goal));
      facts_[index] = fact;
    }
    return best;
  }

  std::optional<Int> byDefinition(const Expr &value, const Term &pivot, const Expr &rest,
                                  const Int &goal) {
    const Atom &atom = *pivot.atom;
    switch (atom.op) {
    case Op::Min:
    case Op::Max:
      return byCases(value, pivot.atom, goal);
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::Quotient:
      return byDivision(pivot, rest, goal);
    case Op::Mod:
      return byRemainder(pivot, rest, goal);
    default:
      return std::nullopt;
    }
  }

  /// The worst of the cases in which one argument of a min or max is the result.
  std::optional<Int> byCases(const Expr &value, const AtomPtr &extremum, const Int &goal) {
    std::optional<Int> worst;
    for (const Expr &arg : extremum->args) {
      std::vector<Expr> leads;
      for (const Expr &other : extremum->args)
        if (&other != &arg)
          leads.push_back(extremum->op == Op::Max ? arg - other : other - arg);
      if (llvm::any_of(leads, [&](const Expr &lead) { return lower(-lead, Int(1)) >= 1; }))
        continue;
      for (const Expr &lead : leads)
        facts_.push_back(&lead);
      const Int bound = lower(value.replace(Expr(extremum), arg), worst.value_or(goal));
      facts_.resize(facts_.size() - leads.size());
      worst = std::min(worst.value_or(bound), bound);
    }
    return worst;
  }

  /// `k * (a / k)` lies within k - 1 of a, on the side to which the division rounds.
  std::optional<Int> byDivision(const Term &pivot, const Expr &rest, const Int &goal) {
    const Atom &atom = *pivot.atom;
    const Expr &dividend = atom.args[0];
    if (!atom.args[1].isConstant() || atom.args[1].offset() < 1) {
      const bool atMostDividend = pivot.factor < 0 && lower(dividend, Int(0)) >= 0;
      return atMostDividend ? std::optional(lower(rest + dividend * pivot.factor, goal))
                            : std::nullopt;
    }
    const Int &divisor = atom.args[1].offset();
    const bool roundsAgainst =
        atom.op == Op::Trunc || atom.op == (pivot.factor > 0 ? Op::Floor : Op::Ceil);
    const Int slack = roundsAgainst ? abs(pivot.factor) * (divisor - 1) : Int(0);
    return lowerScaled(rest * divisor + dividend * pivot.factor - slack, divisor, goal);
  }

  /// A remainder is below its modulus, at most a non-negative dividend, and at least a dividend
  /// that is below the modulus.
  std::optional<Int> byRemainder(const Term &pivot, const Expr &rest, const Int &goal) {
    const Expr &dividend = pivot.atom->args[0];
    const Expr greatest = pivot.atom->args[1] - 1;
    std::optional<Int> best;
    if (lower(pivot.factor < 0 ? dividend : greatest - dividend, Int(0)) >= 0)
      best = lower(rest + dividend * pivot.factor, goal);
    if (pivot.factor < 0 && !greatest.isConstant()) {
      const Int bound = lower(rest + greatest * pivot.factor, goal);
      best = std::max(best.value_or(bound), bound);
    }
    return best;
  }

  /// The end of the pivot's range that makes the sum least.
  Int worstValue(const Term &pivot) {
    const Atom &atom = *pivot.atom;
    Interval range = atom.range;
    const bool opened =
        atom.op == Op::Symbol || atom.op == Op::Min || atom.op == Op::Max || atom.op == Op::Mod ||
        (atom.op != Op::Product && atom.op < Op::Mod && atom.args.back().isConstant());
    if (!opened && !facts_.empty()) {
      const Interval narrowed = rangeOf(atom.op, mapped(atom.args, [&](const Expr &arg) {
                                          return Interval{least(arg), -least(-arg)};
                                        }));
      range = {std::max(range.lo, narrowed.lo), std::min(range.hi, narrowed.hi)};
    }
    return pivot.factor > 0 ? range.lo : range.hi;
  }

  std::vector<const Expr *> facts_;
  unsigned steps_ = 100;
};

} // namespace

Int searchLowerBound(const Expr &value, const std::vector<Expr> &facts, const Int &goal) {
  return Search(facts).lower(value, goal);
}

} // namespace scevd
