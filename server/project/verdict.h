#pragma once

#include "protocol/audit.h"

namespace scevd::auditing {

bool hasReason(const TripCount &count, Code code);

/// The least constant bound, proved or declared. A number that is only a type's range, for an
/// unknown count, is none.
std::optional<Count> constantBound(const Loop &loop);

/// Its `accept` or `forever`; else null.
const DeclaredFact *acceptanceOf(const Loop &loop);

std::optional<Claim> claimOf(const Loop &loop);

/// Judges one answer for a loop, which was asked with `checks`, and what is declared of it.
/// Not `seesAllCallers` for a header, whose measured runs include those of other includers.
Verdict judge(const Loop &loop, const Policy &policy, bool seesAllCallers = true);

} // namespace scevd::auditing
