#include "analysis/driver/improvement.h"

#include "analysis/formula/integer.h"

#include <algorithm>

namespace scevd {
namespace {

bool hasCondition(const std::vector<Assumption> &assumptions) {
  return std::ranges::any_of(assumptions, [](const Assumption &each) {
    return each.code == "condition" && std::ranges::count(each.appliesTo, "max") > 0;
  });
}

/// One that is larger comes from the range of a type.
std::optional<Int> tellingNumber(const std::optional<std::string> &bound) {
  constexpr std::int64_t largest = 1 << 24;
  const std::optional<Int> number = bound ? parseDecimal(*bound) : std::nullopt;
  return number && *number <= largest ? number : std::nullopt;
}

/// Greater is better.
template <class Count> auto meritOf(const Count &count) {
  const std::optional<Int> number = tellingNumber(count.constantMax);
  return std::tuple(count.exact.has_value(), count.max.has_value(),
                    count.max && !hasCondition(count.assumptions), number.has_value(),
                    -number.value_or(Int(0)));
}

} // namespace

bool isOpen(const TripCount &count) {
  return count.kind != CountKind::Endless &&
         (!count.max || hasCondition(count.assumptions) || !count.max->constant);
}

bool isOpen(const Loop &loop) {
  return loop.llvm && (isOpen(loop.tripCount) || (loop.parent && !loop.total.exact));
}

bool improve(TripCount &count, TripCount other) {
  // The invariants hold for the inputs that reach the loop, and a hanging one was shown to.
  if (other.kind == CountKind::Endless || count.hangsFor || meritOf(other) <= meritOf(count))
    return false;
  count = std::move(other);
  return true;
}

bool improve(Total &total, Total other) {
  const bool isRanked = other.proof && !other.proof->empty() && other.proof->back().rule != "sum";
  if (meritOf(other) < meritOf(total) || (meritOf(other) == meritOf(total) && !isRanked))
    return false;
  total = std::move(other);
  return true;
}

} // namespace scevd
