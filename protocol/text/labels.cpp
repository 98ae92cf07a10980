#include "protocol/text/labels.h"

namespace scevd {

std::string countLabel(const TripCount &count) {
  if (count.kind == CountKind::Endless)
    return "∞";
  if (count.kind == CountKind::Unknown)
    return "?";
  return countLabel(count.exact, count.max);
}

std::string countLabel(const std::optional<Formula> &exact, const std::optional<Formula> &max) {
  if (exact)
    return "× " + exact->text;
  return max ? "≤ " + max->text : "?";
}

std::string conditionMark(const TripCount &count) {
  constexpr std::size_t longestShown = 24;
  std::string mark;
  for (const Assumption &assumption : count.assumptions) {
    if (assumption.code != Code::Condition ||
        assumption.appliesTo == std::vector<std::string>{"constantMax"})
      continue;
    const bool shown =
        mark.empty() && assumption.condition && assumption.condition->size() <= longestShown;
    mark = " if " + (shown ? *assumption.condition : "…");
  }
  return mark;
}

std::optional<std::string> boundBeyondLabel(const TripCount &count) {
  const std::optional<Formula> &shown = count.exact ? count.exact : count.max;
  if (count.kind != CountKind::Unknown && shown && shown->constant == count.constantMax)
    return std::nullopt;
  return count.constantMax;
}

} // namespace scevd
