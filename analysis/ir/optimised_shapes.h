#pragma once

#include "analysis/ir/analyses.h"

namespace scevd {

/// Rewrites a working copy of IR so that counters and tests which a compiler has disguised are
/// plain again. No value changes where it matters. Each loop has one latch.
void undisguise(llvm::Function &function, Analyses &analyses);

} // namespace scevd
