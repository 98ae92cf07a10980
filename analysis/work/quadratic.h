#pragma once

#include "analysis/work/call_work.h"

namespace scevd {

/// A warning, if the call goes through a whole string, container or list on each trip of a loop
/// that runs over the same one, or that makes it longer.
std::optional<WorkWarning> hiddenQuadraticOf(const Call &call, const CallWork &work,
                                             LoopTrips &trips, const WorkContext &context);

} // namespace scevd
