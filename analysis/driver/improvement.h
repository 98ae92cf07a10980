#pragma once

// When the general methods are worth asking, and which of their answers are kept.

#include "analysis/model/loop.h"

namespace scevd {

/// Whether the count lacks a bound without conditions, or a number that says anything.
bool isOpen(const TripCount &count);
/// Whether that holds for the loop's count, or it has a total that is not exact.
bool isOpen(const Loop &loop);

/// Takes the new count where it is better. An equal one stays, in the words that it had.
bool improve(TripCount &count, TripCount other);
bool improve(Total &total, Total other);

} // namespace scevd
