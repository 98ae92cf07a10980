#pragma once

#include "analysis/bounds/recurrences.h"

namespace scevd {

/// The closed form of an index into a ring buffer that wraps by a test or by a remainder.
std::optional<Derived> asRingIndex(const Meaning &state, const llvm::Loop &loop, Lifter &lifter,
                                   Recurrences &recurrences);

} // namespace scevd
