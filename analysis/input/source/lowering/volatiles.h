#pragma once

#include "analysis/input/source/lowering/loop_blocks.h"

namespace scevd {

/// Makes a plain variable of each `volatile` local integer whose address goes nowhere. Only a
/// debugger could change one behind the function's back. Notes them on the loops that they may bear
/// on.
void settleVolatiles(llvm::MutableArrayRef<LocatedLoop> loops, llvm::Function &function);

} // namespace scevd
