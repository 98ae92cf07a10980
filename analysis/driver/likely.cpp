#include "analysis/driver/likely.h"

#include "analysis/bounds/plain.h"
#include "analysis/bounds/sums/choice.h"
#include "analysis/causes/doubts.h"
#include "analysis/formula/text.h"

namespace scevd {
namespace {

template <class Proved>
std::optional<Likely> likelyOf(Count count, Belief belief, const Proved &proved, Doubts doubts) {
  const std::optional<Formula> max = count.max ? toFormula(count.max->value) : std::nullopt;
  const std::optional<Formula> exact =
      count.exact && belief == Belief::Exact ? toFormula(count.exact->value) : std::nullopt;
  if (!max || belief == Belief::None || proved.exact || (proved.max && !exact))
    return std::nullopt;
  doubts.add(count.max->premises);
  if (exact)
    doubts.add(count.exact->premises);
  Likely likely{exact, *max, std::nullopt, doubts.list()};
  if (count.ceiling && !count.ceiling->premises.hasCondition())
    likely.constantMax = decimal(count.ceiling->value.offset());
  return likely.unless.empty() ? std::nullopt : std::optional(likely);
}

} // namespace

bool mayBeLikely(const Loop &loop) {
  const TripCount &count = loop.tripCount;
  const auto isAboutWrites = [&](const Reason &reason) {
    return reason.code == Code::AliasedBound || reason.code == Code::CallMayChangeBound ||
           (!count.max &&
            (reason.code == Code::MemoryDependent || reason.code == Code::CallResult));
  };
  return !count.exact && count.kind != CountKind::Endless &&
         (count.max ? !count.reasons.empty() && llvm::all_of(count.reasons, isAboutWrites)
                    : llvm::any_of(count.reasons, isAboutWrites));
}

void addLikely(Loop &loop, Workbench &hopeful, const llvm::Loop &natural,
               const std::optional<Nest> &nest) {
  FunctionModel &function = hopeful.model;
  LoopModel &model = function.of(natural);
  Doubts doubts(function);
  doubts.addExitsOf(natural);
  Belief belief = beliefIn(model);
  loop.tripCount.likely =
      likelyOf(inPlainWords(countRuns(model, hopeful.words->bodyOf(natural)), model), belief,
               loop.tripCount, doubts);
  if (!loop.parent) {
    loop.total.likely = nest ? loop.tripCount.likely : std::nullopt;
    return;
  }
  if (!nest || loop.total.exact || (!loop.tripCount.max && !loop.tripCount.likely))
    return;
  for (const llvm::Loop *around = nest->loop; around != &natural;) {
    doubts.addExitsOf(*around);
    belief = std::min(belief, beliefIn(function.of(*around)));
    const auto inner = llvm::find_if(*around, [&](auto *each) { return each->contains(&natural); });
    around = inner != around->end() ? *inner : &natural;
  }
  loop.total.likely =
      likelyOf(inPlainWords(bestTotal(function, natural, *nest).count, function.of(*nest->loop)),
               belief, loop.total, doubts);
}

} // namespace scevd
