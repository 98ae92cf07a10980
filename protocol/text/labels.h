#pragma once

// Labels hold users' names as they are: escape them for the place where they are shown.

#include "analysis/model/loop.h"

namespace scevd {

/// `× 100`, `× max(n, 1)`, `≤ 64`, `∞` or `?`.
std::string countLabel(const TripCount &count);

/// `× exact` if that is known, else `≤ max`, else `?`.
std::string countLabel(const std::optional<Formula> &exact, const std::optional<Formula> &max);

/// ` if n ≤ 255` for a count with one short condition, ` if …` for others, and else nothing.
std::string conditionMark(const TripCount &count);

/// The constant bound, where the count's label does not already give it.
std::optional<std::string> boundBeyondLabel(const TripCount &count);

} // namespace scevd
