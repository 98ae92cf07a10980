#include "analysis/remarks/stage_costs.h"

#include "analysis/ir/limits.h"
#include "analysis/remarks/excerpt.h"
#include "analysis/remarks/words.h"

#include <llvm/IR/Dominators.h>

namespace scevd {

void StageCosts::see(const llvm::Function &function, Tester tester) {
  const std::string name = function.getName().str();
  // `indvars` has met an inlined loop in its own function first.
  if (costed_.empty() || (tester == Tester::IndVars && !costed_.contains(name)) ||
      !seen_.emplace(name, tester).second)
    return;
  const auto headersIn = [&](const llvm::Function &body) {
    const llvm::LoopInfo all{llvm::DominatorTree(const_cast<llvm::Function &>(body))};
    std::map<const llvm::BasicBlock *, std::size_t> headers;
    for (const llvm::Loop *loop : all.getLoopsInPreorder())
      if (const std::optional<std::size_t> index = loops_.of(*loop);
          index && costed_.contains(loops_.entries()[*index].function))
        headers[loop->getHeader()] = *index;
    return headers;
  };
  if (headersIn(function).empty())
    return;
  Snapshot &snapshot = snapshots_.emplace_back(Snapshot{tester, name, excerptOf(&function)});
  snapshot.headers = headersIn(*snapshot.module->getFunction(name));
  for (const auto &[header, loop] : snapshot.headers)
    holders_[{loop, tester}].push_back(snapshots_.size() - 1);
}

const std::vector<Expansion> &StageCosts::costsOf(Snapshot &snapshot,
                                                  const Question &question) const {
  if (snapshot.expansions)
    return *snapshot.expansions;
  const LimitScope limits(question.limits);
  const CostSubject subject{
      *snapshot.module->getFunction(snapshot.function), snapshot.function, variableOf,
      [](const llvm::Instruction &each) {
        const llvm::DebugLoc &place = each.getDebugLoc();
        return place && place.getLine() != 0 && place.getInlinedAt() == nullptr
                   ? std::optional(pointAt(place.getLine(), place.getCol()))
                   : std::nullopt;
      },
      [&](const llvm::BasicBlock &header) {
        const auto found = snapshot.headers.find(&header);
        return found != snapshot.headers.end() ? std::optional(std::to_string(found->second))
                                               : std::nullopt;
      }};
  std::vector<Expansion> costs = expansionCosts(subject, question, nullptr, snapshot.tester);
  for (Expansion &each : costs) {
    each.expression = inWords(each.expression, subject.function);
    each.insertionBlock = sourceInsertionBlock(each);
    if (each.name)
      each.name = inWords(*each.name, subject.function);
  }
  return snapshot.expansions.emplace(std::move(costs));
}

std::vector<Expansion> StageCosts::of(std::size_t loop, const std::string &host,
                                      const Question &question) {
  std::vector<Expansion> all;
  for (const Tester tester : {Tester::IndVars, Tester::Unroller}) {
    const std::vector<std::size_t> &holders = holders_[{loop, tester}];
    if (holders.empty())
      continue;
    const std::string &wanted = tester == Tester::Unroller ? host : loops_.entries()[loop].function;
    Snapshot &chosen = snapshots_[std::ranges::max(
        holders, {}, [&](std::size_t each) { return snapshots_[each].function == wanted; })];
    std::vector<Expansion> own;
    llvm::copy_if(costsOf(chosen, question), std::back_inserter(own),
                  [&](const Expansion &each) { return each.loop == std::to_string(loop); });
    if (tester == Tester::IndVars)
      all = std::move(own);
    else if (!own.empty()) // By now it may be a vector loop and its remainder.
      all.insert(all.begin() + (all.empty() || all[0].transform ? 0 : 1),
                 std::ranges::min(own, {}, [](const Expansion &each) {
                   return each.cost.value_or(UINT32_MAX);
                 }));
    if (tester == Tester::Unroller && chosen.function != loops_.entries()[loop].function)
      for (Expansion &each : all)
        if (each.subject == "tripCount")
          each.range.reset(); // It is in another function, and perhaps another file.
  }
  return all;
}

} // namespace scevd
