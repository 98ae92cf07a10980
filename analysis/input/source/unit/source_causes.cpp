#include "analysis/input/source/unit/source_causes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

/// "The loop updates j, but never i or n. ", or nothing if the test has no such variables.
std::string updatesBeside(Range test, const SourceLoop &loop, const SourceNotes &notes) {
  constexpr std::size_t mostUpdated = 3;
  std::map<Position, std::string> tested;
  std::vector<std::string> updated;
  std::vector<std::string> updatedInHead;
  for (const LoopVariable &mentioned : loop.variables) {
    const SourceVariable &variable = notes.variables[mentioned.variable];
    const auto placeIn = [&](Range range) {
      return llvm::find_if(variable.places, [&](Range each) { return range.contains(each.start); });
    };
    const auto inTest = placeIn(test);
    if (!variable.isValue)
      continue;
    if (inTest != variable.places.end() && mentioned.changes)
      return "";
    if (inTest != variable.places.end())
      tested.emplace(inTest->start, variable.wording.text);
    else if (mentioned.changes)
      (placeIn(loop.head) != variable.places.end() ? updatedInHead : updated)
          .push_back(variable.wording.text);
  }
  if (tested.empty())
    return "";
  if (!updatedInHead.empty())
    updated = updatedInHead;
  const std::string idle = llvm::join(llvm::make_second_range(tested), " or ");
  if (updated.empty() || updated.size() > mostUpdated)
    return "The loop never updates " + idle + ". ";
  return "The loop updates " + llvm::join(updated, " and ") + ", but never " + idle + ". ";
}

bool mayHelp(const Remedy &remedy, const TripCount &count) {
  const auto hasReason = [&](Code code) {
    return std::ranges::count(count.reasons, code, &Reason::code) > 0;
  };
  if (remedy.code == Code::WidenCounter)
    return std::ranges::count(count.assumptions, Code::Condition, &Assumption::code) > 0 ||
           count.kind == CountKind::Endless || hasReason(Code::ConditionFails);
  if (remedy.code == Code::CopyBase || remedy.code == Code::RangeFor)
    return false; // A copy of the bound gives the same count.
  return hasReason(Code::AliasedBound) || hasReason(Code::CallMayChangeBound) ||
         (remedy.code == Code::CopyBound &&
          (hasReason(Code::CallResult) || hasReason(Code::MemoryDependent)));
}

} // namespace

void addSourceCauses(Loop &loop, const SourceLoop &written, const SourceNotes &notes) {
  for (Reason &reason : loop.tripCount.reasons) {
    // Beside another exit, a test that stays the same is most likely meant to.
    if (reason.code == Code::NeverUpdated && loop.tripCount.reasons.size() == 1 &&
        !loop.tripCount.max)
      reason.text.insert(0, updatesBeside(reason.range.value_or(Range()), written, notes));
    reason.range = reason.range.value_or(written.head);
  }
  for (const Remedy &remedy : written.remedies)
    if (const bool helps = mayHelp(remedy, loop.tripCount);
        helps || remedy.code != Code::WidenCounter)
      loop.remedies.emplace_back(remedy).mayGiveCount = helps;
}

} // namespace scevd
