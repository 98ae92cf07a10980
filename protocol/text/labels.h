#pragma once

// Labels hold users' names as they are: escape them for the place where they are shown.

#include "analysis/model/loop.h"

namespace scevd {

/// `× 100`, `× max(n, 1)`, `≤ 64`, `~ v.size()`, `≤ 64, ~ n`, `∞` or `?`.
std::string countLabel(const TripCount &count);

inline constexpr std::string_view gradeNames[] = {"exact", "bounded", "likely", "endless",
                                                  "unknown"};

/// One of those names. A loop is "likely" only if nothing is proved of it.
std::string_view gradeOf(const Loop &loop);

/// `× exact` if that is known, else `≤ max`, else `?`.
std::string countLabel(const std::optional<Formula> &exact, const std::optional<Formula> &max);

/// `total × n * m`, `total ≤ n` or `total ~ n`, for an inner loop that has one; else nothing.
std::string totalLabel(const Loop &loop);

/// Whether it is a condition that a reader should look at.
bool isLiveCondition(const Assumption &assumption);

/// For an assumption that every correct program meets, or nearly: a clause such as "calls return".
/// Empty for the others.
std::string_view usualClause(const Assumption &assumption);

/// ` if n ≤ 255` for a count with one short condition, ` if …` for others, and else nothing.
std::string conditionMark(const TripCount &count);

/// Those of its doubts that a reader should look at.
std::vector<Doubt> liveDoubts(const Likely &likely);

/// Whether the loop hangs for an input whose numbers are all far from the ends of 64 bits.
bool mayHangInPractice(const TripCount &count);

/// For a count that has `hangsFor`: that input, and the condition under which it ends.
std::string hangText(const TripCount &count);

bool restsOnDeclared(const std::vector<Assumption> &assumptions);

/// The constant bound, where the count's label does not already give it.
std::optional<std::string> boundBeyondLabel(const TripCount &count);

/// Whether a decimal number has more than `nearLimitBits` bits.
bool isNearLimit(const std::string &number);

} // namespace scevd
