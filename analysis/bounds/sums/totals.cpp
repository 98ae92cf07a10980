// The total of a loop is its count summed over the trips of its parent that reach it, and so on
// outwards. Where the count itself has no sum, a bound on it may have one. That bound needs to
// hold only on the trips that reach the inner loop, since every trip counts 0 or more.

#include "analysis/bounds/sums/totals.h"

#include "analysis/bounds/count.h"
#include "analysis/bounds/motion/steps.h"
#include "analysis/bounds/sums/methods.h"
#include "analysis/bounds/sums/term.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"

namespace scevd {
namespace {

/// Premises on the entry alone that make the given ones hold wherever the inner loop is reached.
std::optional<Premises> onEveryTrip(const Premises &premises, Envelope &envelope,
                                    const Facts &onEntry) {
  Premises fixed;
  for (Premise premise : premises.stated()) {
    if (premise.kind == Premise::Kind::Condition) {
      if (premise.holds && envelope.facts().proves(*premise.holds))
        continue;
      const auto least = premise.holds ? envelope.bound(*premise.holds, Side::Below) : std::nullopt;
      if (!least || onEntry.refutes(least->value))
        return std::nullopt;
      fixed.add(least->premises);
      if (onEntry.proves(least->value))
        continue;
      premise.holds = least->value;
    }
    fixed.add(premise);
  }
  return fixed.areCheckable() ? std::optional(fixed) : std::nullopt;
}

/// Whether it would change if all objects lay some pages further on. Such a bound is true, and
/// tells nothing.
bool growsWithAddresses(const Expr &value, const Lifter &lifter) {
  constexpr std::int64_t page = 4096;
  std::vector<const Meaning *> pointers = symbolsIn(value, Role::Entry, lifter);
  std::erase_if(pointers, [](const Meaning *each) {
    return each->value == nullptr || !each->value->getType()->isPointerTy() ||
           each->origin != nullptr;
  });
  Int bytes(page);
  for (const Meaning *pointer : pointers)
    bytes = lcm(bytes, pointer->scale * page);
  return value != value.replace([&](const Atom &atom) -> std::optional<Expr> {
    const Meaning *meaning = atom.symbol ? &lifter.meaningOf(atom) : nullptr;
    if (!llvm::is_contained(pointers, meaning))
      return std::nullopt;
    return meaning->symbol + bytes / meaning->scale;
  });
}

/// One step outwards: from a total per entry into `inner`, or a term for each run of a block, to
/// one per entry into `outer`.
class Summation {
public:
  Summation(LoopModel &inner, LoopModel &outer)
      : inner_(&inner), place_(*inner.loop().getHeader()), outer_(outer) {}
  Summation(const llvm::BasicBlock &place, LoopModel &outer) : place_(place), outer_(outer) {}

  std::optional<Derived> exact(const std::optional<Derived> &each) {
    return each && entries().exact ? summed(*each, {outer_, *entries().exact, false})
                                   : std::nullopt;
  }

  std::optional<Derived> max(const std::optional<Derived> &each) {
    const std::optional<Derived> &most = entries().max ? entries().max : entries().exact;
    if (!each || !most || !serves(most))
      return std::nullopt;
    const Trips trips{outer_, *most, true};
    std::optional<Derived> total = summed(*each, trips);
    if (total)
      return total;
    const std::optional<NestTerm> term = carried(*each, Elements::AsRead);
    if (term)
      total = asSeries(*term, trips);
    // No entry can take more than the greatest count.
    const Int greatest = each->premises.assumedIn((inner_ != nullptr ? *inner_ : outer_).facts())
                             .greatest(each->value);
    if (!total && isTelling(greatest))
      total = summed({greatest, each->premises}, trips);
    if (!total && term)
      total = ofBound(*term, trips);
    if (!total && isTelling(greatest))
      total = ofBound({greatest, each->premises}, Elements::AsRead, trips);
    return total ? total : ofBound(*each, Elements::AsGreatest, trips);
  }

  /// For an inner loop that the outer one leaves for, and so enters once at most.
  std::optional<Derived> once(const Derived &each) {
    const std::optional<NestTerm> term = carried(each, Elements::AsRead);
    if (!term)
      return std::nullopt;
    const Analyses &analyses = outer_.function().copy.analyses();
    Envelope envelope(outer_, {outer_.facts(),
                               guardsOf(place_, analyses.dominators, outer_.loop().getHeader()),
                               countRuns(outer_, *outer_.loop().getHeader()).max, true});
    const std::optional<Premises> fixed =
        onEveryTrip(term->each.premises, envelope, outer_.facts());
    std::optional<Derived> most =
        fixed ? envelope.bound(term->each.value, Side::Above) : std::nullopt;
    if (!serves(most))
      return std::nullopt;
    most->value = outer_.facts().simplify(maxOf(most->value, 0));
    most->premises.add(*fixed);
    return outer_.withValues(*most);
  }

private:
  std::optional<NestTerm> carried(const Derived &each, Elements elements) {
    return inner_ != nullptr ? termOf(each, *inner_, outer_, elements) : NestTerm{each};
  }

  const Count &entries() { return countRuns(outer_, place_); }

  /// A value that has no name at an inner loop may yet have a formula further out.
  [[nodiscard]] bool serves(const std::optional<Derived> &total) const {
    return total && (!outer_.loop().isOutermost() || isShowable(total->value));
  }

  [[nodiscard]] std::optional<Derived> summedAsIs(const Derived &term, const Trips &trips) const {
    for (const auto method : {sumInClosedForm, sumTripByTrip})
      if (std::optional<Derived> total = method(term, trips); serves(total))
        return total;
    return std::nullopt;
  }

  std::optional<Derived> summed(const Derived &each, const Trips &trips) {
    const std::optional<NestTerm> term = carried(each, Elements::AsRead);
    return term ? summedAsIs(term->each, trips) : std::nullopt;
  }

  Envelope envelopeOf(const NestTerm &term, const Trips &trips) {
    return {
        outer_,
        {trips.facts(),
         guardsOf(place_, outer_.function().copy.analyses().dominators, outer_.loop().getHeader()),
         trips.count, outer_.loop().isOutermost(), term.greatest}};
  }

  std::optional<Derived> asSeries(const NestTerm &term, const Trips &trips) {
    if (!outer_.lifter().mentions(term.each.value, Role::State))
      return std::nullopt;
    Envelope envelope = envelopeOf(term, trips);
    const std::optional<Premises> fixed = onEveryTrip(term.each.premises, envelope, trips.facts());
    std::optional<Derived> total =
        fixed ? sumGeometric({term.each.value, *fixed}, trips, envelope) : std::nullopt;
    return serves(total) ? total : std::nullopt;
  }

  std::optional<Derived> ofBound(const Derived &each, Elements elements, const Trips &trips) {
    const std::optional<NestTerm> term = carried(each, elements);
    return term && (elements == Elements::AsRead || !term->greatest.empty()) ? ofBound(*term, trips)
                                                                             : std::nullopt;
  }

  /// Sums a bound that still follows the counters, or else one that is the same on every trip.
  std::optional<Derived> ofBound(const NestTerm &term, const Trips &trips) {
    Envelope envelope = envelopeOf(term, trips);
    const std::optional<Premises> fixed = onEveryTrip(term.each.premises, envelope, trips.facts());
    if (!fixed)
      return std::nullopt;
    std::vector<Expr> counters{outer_.lifter().trip()};
    for (const Meaning *state : symbolsIn(term.each.value, Role::State, outer_.lifter()))
      if (outer_.recurrences().closedForm({state->symbol}))
        counters.push_back(state->symbol);
    while (true) {
      if (std::optional<Derived> most = envelope.bound(term.each.value, Side::Above, counters)) {
        most->premises.add(*fixed);
        if (std::optional<Derived> total = sumInClosedForm(*most, trips);
            serves(total) && !growsWithAddresses(total->value, outer_.lifter()))
          return total;
      }
      if (counters.empty())
        return std::nullopt;
      counters.clear();
    }
  }

  LoopModel *inner_ = nullptr;
  const llvm::BasicBlock &place_;
  LoopModel &outer_;
};

/// Whether a loop that may not end comes before this one in its parent. The count then rests on
/// that loop's exit test, and may be negative for the values that never pass it.
bool followsOpenLoop(FunctionModel &function, const llvm::Loop &loop) {
  return llvm::any_of(*loop.getParentLoop(), [&](const llvm::Loop *other) {
    return function.copy.analyses().dominators.properlyDominates(other->getHeader(),
                                                                 loop.getHeader()) &&
           !countRuns(function.of(*other), *other->getHeader()).max;
  });
}

/// Names mean their values on entry to the outermost loop, so only there do bindings apply.
LoopModel &modelOf(FunctionModel &function, const llvm::Loop &level) {
  return (level.isOutermost() ? function : function.unbound()).of(level);
}

/// `count` is for one entry into the loop.
Count sumOutwards(FunctionModel &function, const llvm::Loop &loop, Count count) {
  for (const llvm::Loop *inner = &loop; !inner->isOutermost() && (count.exact || count.max);
       inner = inner->getParentLoop()) {
    Summation summation(modelOf(function, *inner), modelOf(function, *inner->getParentLoop()));
    if (followsOpenLoop(function.unbound(), *inner))
      for (std::optional<Derived> *claim : {&count.exact, &count.max})
        if (*claim)
          (*claim)->value = maxOf((*claim)->value, 0);
    const std::optional<Derived> each = count.max ? count.max : count.exact;
    count.exact = summation.exact(count.exact);
    count.max = count.exact ? count.exact : summation.max(each);
  }

  if (count.max)
    count.max->premises = count.max->premises.without(Premise::Kind::CallsReturn);
  return count;
}

} // namespace

std::optional<Derived> totalOnWayOut(FunctionModel &function, const llvm::Loop &loop,
                                     const llvm::Loop &left) {
  LoopModel &inner = function.unbound().of(loop);
  const Count &count = countRuns(inner, function.words.bodyOf(loop));
  const std::optional<Derived> &each = count.max ? count.max : count.exact;
  std::optional<Derived> total =
      each ? Summation(inner, function.of(left)).once(*each) : std::nullopt;
  if (total)
    total->premises = total->premises.without(Premise::Kind::CallsReturn);
  return total;
}

Count sumOverNest(FunctionModel &function, const llvm::Loop &loop) {
  return sumOutwards(function, loop,
                     countRuns(modelOf(function, loop), function.words.bodyOf(loop)));
}

Count sumOverRuns(FunctionModel &function, const llvm::BasicBlock &block, const Derived &term) {
  const llvm::Loop &loop = *function.copy.analyses().loops.getLoopFor(&block);
  Summation summation(block, modelOf(function, loop));
  Count count{.exact = summation.exact(term)};
  count.max = count.exact ? count.exact : summation.max(term);
  return sumOutwards(function, loop, std::move(count));
}

} // namespace scevd
