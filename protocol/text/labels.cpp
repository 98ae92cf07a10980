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

std::optional<std::string> boundBeyondLabel(const TripCount &count) {
  const std::optional<Formula> &shown = count.exact ? count.exact : count.max;
  if (count.kind != CountKind::Unknown && shown && shown->constant == count.constantMax)
    return std::nullopt;
  return count.constantMax;
}

} // namespace scevd
