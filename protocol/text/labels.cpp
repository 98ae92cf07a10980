#include "protocol/text/labels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace scevd {

namespace {

std::string likelyLabel(const Likely &likely) {
  return likely.exact ? "~ " + likely.exact->text : "~ ≤ " + likely.max.text;
}

template <class Count> std::string labelOf(const Count &count) {
  if (!count.likely)
    return countLabel(count.exact, count.max);
  return (count.max ? countLabel(count.exact, count.max) + ", " : "") + likelyLabel(*count.likely);
}

} // namespace

std::string countLabel(const TripCount &count) {
  return count.kind == CountKind::Endless ? "∞" : labelOf(count);
}

std::string_view gradeOf(const Loop &loop) {
  constexpr std::array<std::string_view, 4> ofKinds{"unknown", "exact", "bounded", "endless"};
  const TripCount &count = loop.tripCount;
  return count.kind == CountKind::Unknown && count.likely
             ? "likely"
             : ofKinds[static_cast<std::size_t>(count.kind)];
}

std::string totalLabel(const Loop &loop) {
  return loop.parent && (loop.total.max || loop.total.likely) ? "total " + labelOf(loop.total) : "";
}

bool isLiveCondition(const Assumption &assumption) {
  return assumption.code == Code::Condition && !assumption.nearLimit;
}

std::string_view usualClause(const Assumption &assumption) {
  constexpr std::pair<Code, std::string_view> clauses[] = {
      {Code::NoSignedOverflow, "no signed overflow"},
      {Code::NoUnsignedOverflow, "no forbidden unsigned overflow"},
      {Code::InBounds, "addresses stay in their objects"},
      {Code::ShiftInRange, "shifts are in range"},
      {Code::StrictAliasing, "strict aliasing"},
      {Code::CallsReturn, "calls return"},
      {Code::Library, "the library does what the standard says"},
      {Code::NoInterposition, "no other module replaces this file's functions"},
      {Code::PrivateVolatile, "nothing else writes its volatile local"},
      {Code::WholeProgram, "the files given are the whole program"}};
  if (assumption.nearLimit)
    return "no number nears a 64-bit limit";
  const auto *found =
      std::ranges::find(clauses, assumption.code, [](auto &each) { return each.first; });
  return found != std::end(clauses) ? found->second : "";
}

std::vector<Doubt> liveDoubts(const Likely &likely) {
  std::vector<Doubt> live;
  std::ranges::remove_copy_if(likely.unless, std::back_inserter(live),
                              std::mem_fn(&Doubt::nearLimit));
  return live;
}

bool isNearLimit(const std::string &number) {
  return std::abs(std::strtod(number.c_str(), nullptr)) >= std::ldexp(1.0, nearLimitBits);
}

bool mayHangInPractice(const TripCount &count) {
  return count.hangsFor && std::ranges::none_of(*count.hangsFor, [](const auto &each) {
           return isNearLimit(each.second);
         });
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
    if (!isLiveCondition(assumption) ||
        assumption.appliesTo == std::vector<std::string>{"constantMax"})
      continue;
    const bool shown =
        mark.empty() && assumption.condition && assumption.condition->size() <= longestShown;
    mark = " if " + (shown ? *assumption.condition : "…");
  }
  return mark;
}

bool restsOnDeclared(const std::vector<Assumption> &assumptions) {
  return std::ranges::count(assumptions, Code::Declared, &Assumption::code) > 0;
}

std::string hangText(const TripCount &count) {
  std::string conditions;
  for (const Assumption &assumption : count.assumptions)
    if (isLiveCondition(assumption) && assumption.condition)
      conditions += (conditions.empty() ? "" : " and ") + *assumption.condition;
  return "This loop never ends for " + bindingsText(count.hangsFor.value()) + "." +
         (conditions.empty() ? "" : " It does end if " + conditions + ".");
}

std::optional<std::string> boundBeyondLabel(const TripCount &count) {
  const std::optional<Formula> &shown = count.exact ? count.exact : count.max;
  if (count.kind != CountKind::Unknown && shown && shown->constant == count.constantMax)
    return std::nullopt;
  return count.constantMax;
}

} // namespace scevd
