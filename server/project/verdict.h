#pragma once

#include "protocol/audit.h"

namespace scevd::auditing {

bool hasReason(const TripCount &count, Code code);

/// The least constant bound. A number that is only a type's range, for an unknown count, is none.
std::optional<Count> constantBound(const TripCount &count);

/// Judges one answer for a loop, and what its comment claims.
Verdict judge(const TripCount &count, const std::optional<Claim> &claim, const Policy &policy);

} // namespace scevd::auditing
