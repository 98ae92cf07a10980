#include "analysis/driver/improvement.h"

#include "analysis/bounds/motion/envelope.h"
#include "analysis/driver/report.h"
#include "analysis/formula/integer.h"
#include "analysis/system/slice.h"

#include <algorithm>

namespace scevd {
namespace {

bool hasCondition(const std::vector<Assumption> &assumptions) {
  return std::ranges::any_of(assumptions, [](const Assumption &each) {
    return each.code == Code::Condition && std::ranges::count(each.appliesTo, "max") > 0;
  });
}

std::optional<Int> tellingNumber(const std::optional<std::string> &bound) {
  const std::optional<Int> number = bound ? parseDecimal(*bound) : std::nullopt;
  return number && isTelling(*number) ? number : std::nullopt;
}

/// Greater is better.
template <class Count> auto meritOf(const Count &count) {
  const std::optional<Int> number = tellingNumber(count.constantMax);
  return std::tuple(count.exact.has_value(), count.max.has_value(),
                    count.max && !hasCondition(count.assumptions), number.has_value(),
                    -number.value_or(Int(0)));
}

bool isOpen(const TripCount &count) {
  return count.kind != CountKind::Endless &&
         (!count.max || hasCondition(count.assumptions) || !count.max->constant);
}

bool takeIfBetter(TripCount &count, TripCount other) {
  // The invariants hold for the inputs that reach the loop, and a hanging one was shown to.
  if (other.kind == CountKind::Endless || count.hangsFor || meritOf(other) <= meritOf(count))
    return false;
  count = std::move(other);
  return true;
}

bool takeIfBetter(Total &total, FoundTotal other) {
  if (meritOf(other.total) < meritOf(total) ||
      (meritOf(other.total) == meritOf(total) && !other.isRanked))
    return false;
  total = std::move(other.total);
  return true;
}

} // namespace

bool isSettled(const Loop &loop) {
  return loop.tripCount.exact && !hasCondition(loop.tripCount.assumptions) &&
         (!loop.parent || loop.total.exact);
}

Improver::Improver(Workbench &bench)
    : bench_(bench), general_(bench.model),
      informed_(bench.copy, *bench.words, {bench.model.bindings, bench.model.explains}, &general_) {
}

/// With no bound on the trips around it, each entry must go on from where the last one stopped.
bool Improver::mayHaveTotal(const llvm::Loop &inner, const Nest &nest) {
  return (nest.tail == nullptr &&
          (!unbounded_.contains(nest.loop) || general_.mayRank(*nest.loop))) ||
         general_.resumes(inner, nest);
}

bool Improver::improveCount(Loop &loop, const llvm::Loop &natural) {
  TripCount &count = loop.tripCount;
  if (!isOpen(count))
    return false;
  const bool mayRank = general_.mayRank(natural);
  const bool needsRank = mayRank && !count.exact && (!count.max || hasCondition(count.assumptions));
  // Anything else would only repeat the rules' work.
  const bool hasNews =
      ((mayRank || count.max) && dependsOnOtherLoop(natural, bench_.copy.analyses().loops)) ||
      (needsRank && general_.ranks(natural));
  if (hasNews && takeIfBetter(count, tripCountOf(informed_.of(natural)))) {
    loop.beyondLlvm = true;
    return true;
  }
  if (mayRank && general_.isOutOfBudget() && !count.max)
    count.reasons.push_back({Code::LimitReached,
                             "The search for a bound passed its limit of effort for one function.",
                             loop.head});
  return false;
}

bool Improver::improve(Loop &loop, const llvm::Loop &natural, const std::optional<Nest> &nest) {
  if (!loop.llvm)
    return false;
  const bool isImproved = improveCount(loop, natural);
  const TripCount &count = loop.tripCount;
  if (!count.max && !count.exact)
    unbounded_.insert(&natural);
  if (!nest)
    return isImproved;
  const bool mayGain = nest->loop == &natural
                           ? isImproved
                           : !loop.total.exact && (count.max || general_.ranks(natural)) &&
                                 mayHaveTotal(natural, *nest);
  return (mayGain && takeIfBetter(loop.total, totalOf(informed_, natural, *nest))) || isImproved;
}

} // namespace scevd
