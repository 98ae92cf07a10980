#pragma once

// What an audit asks beyond counts: whether a declared fact is false, and whether a call makes a
// loop hang.

#include "analysis/driver/passes.h"

namespace scevd {

/// Adds to each loop's facts those that are assumed on the way to it.
void listAssumed(const Counting &counting, std::vector<Loop> &loops);

/// Sets `refuted` and `constant` of the facts, `hangsWhenPassed` and `isUnreached`.
void checkLoops(const Counting &counting, std::vector<Loop> &loops);

} // namespace scevd
