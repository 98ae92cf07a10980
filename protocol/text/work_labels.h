#pragma once

// Labels hold users' names as they are: escape them for the place where they are shown.

#include "analysis/model/work.h"

#include <tuple>

namespace scevd {

/// What is known of some work: what is proved, or else what is likely.
struct WorkEstimate {
  bool isProved = false;
  bool isExact = false;
  Formula max;
  std::optional<std::string> constantMax;
  std::string order;
  /// Infinite for exponential work.
  double degree = 0;
  std::uint32_t logs = 0;
};

std::optional<WorkEstimate> estimateOf(const Work &work);

/// Orders by degree, logarithms and number. Unknown work is the least.
std::tuple<bool, double, std::uint32_t, long double> weightOf(const Work &work);

/// `O(rows * cols)`. A long order is told in one `n`, which stands for the greatest size: `O(n²)`.
std::string orderLabel(const WorkEstimate &work);

/// `= 2080`, `≤ n`, `~ v.size()`, `~ ≤ n`, or `?` before the shape.
std::string workLabel(const Work &work);

} // namespace scevd
