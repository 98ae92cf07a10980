#pragma once

#include "analysis/program/memory/effects.h"
#include "analysis/program/ranges.h"

namespace scevd {

/// A function's values by their positions in its unit. Those that have been deleted are null.
using Positions = std::vector<llvm::WeakVH>;

/// The facts that bear on the function's loops.
std::vector<Fact> factsFor(llvm::Function &function, const Positions &positions, Ranges &ranges,
                           Effects &effects);

} // namespace scevd
