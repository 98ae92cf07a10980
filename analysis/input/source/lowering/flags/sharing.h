#pragma once

// Which of a function's plain variables its threads share, and what each may find in them.

#include "analysis/input/source/lowering/flags/dealt_loops.h"

#include <map>

namespace scevd {

using DealtLoops = std::map<const Region *, std::vector<DealtLoop>>;

/// Whether the variable is made anew each time that the region's statement runs.
bool isDeclaredIn(const Region &region, const llvm::AllocaInst &variable);

/// Rewrites the reads and writes of a variable whose address is never taken, so that it has no
/// known value where another thread, another order of the trips or a clause may give it another.
/// `restores` says that a variable keeps its value while a private copy stands in for it.
void shareVariable(llvm::AllocaInst &variable, const std::list<Region> &regions,
                   const DealtLoops &dealt, bool restores, llvm::StringRef cause);

} // namespace scevd
