#pragma once

#include "analysis/bounds/count.h"
#include "analysis/model/loop.h"

namespace scevd {

/// The loop's trips summed over the loops around it. Only `exact` and `max` are of the total.
Count sumOverNest(FunctionModel &function, const llvm::Loop &loop);

/// The same for a term that each run of the block adds. The term is in the lifter of its loop.
Count sumOverRuns(FunctionModel &function, const llvm::BasicBlock &block, const Derived &term);

/// A bound for a loop that the source has within `left`, on a path that leaves that. Neither lies
/// in a cycle besides its own.
std::optional<Derived> totalOnWayOut(FunctionModel &function, const llvm::Loop &loop,
                                     const llvm::Loop &left);

} // namespace scevd
