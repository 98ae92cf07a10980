#pragma once

#include "analysis/model/loop.h"
#include "analysis/model/remark.h"
#include "analysis/model/value.h"

namespace scevd {

/// `vectorised 8×4, unrolled ×2`, `replaced by memset`, or empty if nothing was done.
std::string fateLabel(const Fate &fate);

/// `Not vectorised: …`.
std::string missedText(const Missed &missed);

/// `n elements (4 * n bytes)`.
std::string strideLabel(const Stride &stride);

/// `vector body`, for a loop's role.
std::string roleLabel(std::string role);

/// `ran 12.4 on average, 3,100 times`.
std::string measuredLabel(const Measured &measured);

/// Whether the mean is above a bound, which is in decimal.
bool exceeds(const Measured &measured, const std::string &bound);

/// Empty unless the loop's measured mean is above a bound that rests on no declared fact.
std::string contradictionOf(const Measured &measured, const TripCount &count);

} // namespace scevd
