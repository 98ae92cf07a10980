#include "analysis/bounds/sums/choice.h"

#include "analysis/bounds/general.h"
#include "analysis/bounds/sums/totals.h"
#include "analysis/formula/operations.h"
#include "analysis/formula/text.h"
#include "analysis/system/slice.h"

namespace scevd {
namespace {

/// Of the polynomial that it grows as.
unsigned degreeOf(const Expr &value) {
  unsigned most = 0;
  for (const Term &term : value.terms()) {
    unsigned degree = term.atom->op == Op::Symbol ? 1 : 0;
    for (const Expr &arg : term.atom->args)
      degree =
          term.atom->op == Op::Product ? degree + degreeOf(arg) : std::max(degree, degreeOf(arg));
    most = std::max(most, degree);
  }
  return most;
}

bool isBetter(const Derived &bound, const Derived &other, const Facts &facts) {
  if (!isShowable(other.value) || bound.premises.hasCondition() != other.premises.hasCondition())
    return !isShowable(other.value) || other.premises.hasCondition();
  const Expr saved = other.value - bound.value;
  if (saved.isConstant())
    return saved.offset() > 0;
  // A lower degree is no gain if the range of a type has just taken the place of a name.
  return degreeOf(bound.value) < degreeOf(other.value) &&
         facts.greatest(bound.value) * 2 <= facts.greatest(other.value);
}

Count summed(FunctionModel &function, const llvm::Loop &loop, const Nest &nest) {
  Count count = nest.tail != nullptr ? Count{.max = totalOnWayOut(function, loop, *nest.loop)}
                                     : sumOverNest(function, loop);
  count.proof.clear();
  if (&loop != nest.loop)
    count.ceiling.reset(); // It is that of one entry.
  if (&loop != nest.loop && count.max)
    count.proof = {
        nest.tail != nullptr
            ? ProofStep{"once", "The loop around it never goes on after it, so it is "
                                "entered once at most."}
            : ProofStep{"sum", "Its count is summed over the trips of the loops around it."}};
  return count;
}

/// Whether it took the ranking function's bound.
bool rank(Count &count, FunctionModel &function, const llvm::Loop &loop, const Nest &nest) {
  if (function.general == nullptr || &loop == nest.loop || count.exact ||
      (count.max && (nest.tail != nullptr || !dependsOnNest(loop, function.copy.analyses()))))
    return false;
  std::optional<Proved> ranked = function.general->totalOf(function, loop, nest);
  if (!ranked || !isShowable(ranked->bound.value) ||
      (count.max && !isBetter(ranked->bound, *count.max, function.of(*nest.loop).facts())))
    return false;
  // A number is better for large inputs only.
  if (count.max && ranked->bound.value.isConstant() && isShowable(count.max->value) &&
      !count.max->premises.hasCondition()) {
    ranked->bound.value = minOf(ranked->bound.value, count.max->value);
    ranked->bound.premises.add(count.max->premises);
  }
  count.max = ranked->bound;
  count.proof = std::move(ranked->proof);
  return true;
}

} // namespace

BestTotal bestTotal(FunctionModel &function, const llvm::Loop &loop, const Nest &nest) {
  Count count = summed(function, loop, nest);
  const bool isRanked = rank(count, function, loop, nest);
  if (!count.max)
    count.ceiling.reset();
  else if (!count.ceiling)
    count.ceiling = {
        count.max->premises.assumedIn(function.of(*nest.loop).facts()).greatest(count.max->value),
        count.max->premises};
  return {std::move(count), isRanked};
}

} // namespace scevd
