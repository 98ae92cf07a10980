// `if (++i == n) i = 0`, `i = (i + 1) % n`, and the same downwards.
//
// Suppose that 0 <= i < n, and that every way round takes i to i + c for c = 1 or -1, but at the
// edge of that range to the other edge. Then by induction i = mod(i0 + c k, n) on trip k.

#include "analysis/bounds/motion/ring.h"

#include "analysis/bounds/motion/steps.h"
#include "analysis/formula/operations.h"

namespace scevd {
namespace {

/// What the index is compared with, set to or divided by.
std::vector<Expr> sizesFor(const Steps &steps, const Expr &index, const Lifter &lifter) {
  std::vector<Expr> sizes;
  const auto add = [&](const Expr &size) {
    if (lifter.isFixed(size) && size.range().hi > 1 && !llvm::is_contained(sizes, size))
      sizes.push_back(size);
  };
  for (const Step &way : steps.ways) {
    const Expr &next = way.next.front();
    (void)next.any([&](const Atom &atom) {
      if (atom.op == Op::Trunc || atom.op == Op::Mod)
        add(atom.args[1]);
      return false;
    });
    add(next + 1);
    add(index + 1 - next);
    if (next.is(0))
      for (const Relation &guard : way.guards) {
        const Expr plain = reducedModulo(guard.difference, index.range().hi - index.range().lo + 1);
        if (const Int factor = plain.factorOf(*index.soleAtom()); abs(factor) == 1)
          for (const std::int64_t beyond : {1, 2})
            add(index - plain * factor + beyond);
      }
  }
  return sizes;
}

/// The value, with each `trunc(a / size)` and `mod(a, size)` for 0 <= a <= size worked out.
Expr withoutQuotients(const Expr &value, const Expr &size, const Facts &facts) {
  return facts.simplify(value.replace([&](const Atom &atom) -> std::optional<Expr> {
    if ((atom.op != Op::Trunc && atom.op != Op::Mod) || atom.args[1] != size)
      return std::nullopt;
    const bool isRemainder = atom.op == Op::Mod;
    const Expr dividend = facts.simplify(atom.args[0]);
    if (facts.proves(dividend) && facts.proves(size - 1 - dividend))
      return isRemainder ? dividend : 0;
    const Relation atSize{Relation::Kind::Zero, size - dividend};
    return atSize.decidedBy(facts) == true ? std::optional<Expr>(isRemainder ? 0 : 1)
                                           : std::nullopt;
  }));
}

/// As `(i + 1) % n` does without a sign.
bool wrapsTwice(const Expr &next) {
  const Atom *atom = next.soleAtom();
  return atom != nullptr && atom->op == Op::Mod && atom->args[0].mentions(Op::Mod);
}

bool goesRound(const Steps &steps, const Expr &index, const Expr &size, std::int64_t step,
               const Facts &known) {
  const Expr toEdge = step > 0 ? size - 1 - index : index;
  const Facts inRing = known.with(index).with(size - 1 - index);
  const auto leadsTo = [&](const Facts &where, const Expr &expected) {
    bool isTaken = false;
    for (const Step &way : steps.ways) {
      const Facts facts = way.factsOn(where);
      if (facts.contradictory())
        continue;
      const Relation arrives{Relation::Kind::Zero,
                             withoutQuotients(way.next.front(), size, facts) - expected};
      if (arrives.decidedBy(facts) != true)
        return false;
      isTaken = true;
    }
    // A loop that ends at the edge is no ring.
    return isTaken;
  };
  return leadsTo(inRing.with(toEdge - 1), index + step) &&
         leadsTo(inRing.with(-toEdge), step > 0 ? 0 : size - 1);
}

} // namespace

std::optional<Derived> asRingIndex(const Meaning &state, const llvm::Loop &loop, Lifter &lifter,
                                   Recurrences &recurrences) {
  constexpr std::size_t mostWays = 4;
  Premises unused;
  const Expr next = recurrences.nextOf(state, unused);
  if (!state.value->getType()->isIntegerTy() ||
      !(lifter.mentions(next, Role::Varying) || next.mentions(Op::Trunc) || wrapsTwice(next)))
    return std::nullopt;
  const std::optional<Steps> steps = stepsOf(state.symbol, loop, lifter, recurrences);
  if (!steps || steps->ways.size() > mostWays)
    return std::nullopt;
  for (const Expr &size : sizesFor(*steps, state.symbol, lifter)) {
    const Expr fits = state.symbol.range().hi - size;
    for (const std::int64_t step : {1, -1}) {
      if (!goesRound(*steps, state.symbol, size, step, lifter.facts().with(fits + 1)))
        continue;
      Derived closed;
      for (const Premise &premise : steps->premises)
        if (!premise.holds)
          closed.premises.add(premise);
      const Expr start = recurrences.startOf(state, closed.premises);
      for (const Expr &room : {start, size - 1 - start, fits + 1})
        if (!lifter.facts().proves(room))
          closed.premises.add({Premise::Kind::Condition, state.value, room,
                               "starts outside the range in which it wraps"});
      closed.value = modOf(start + lifter.trip() * step, size);
      return closed;
    }
  }
  return std::nullopt;
}

} // namespace scevd
