#pragma once

#include "analysis/loops/loop_model.h"
#include "analysis/model/loop.h"

namespace scevd {

/// The loop's trips summed over the loops around it.
Total totalOf(FunctionModel &function, const llvm::Loop &loop);

} // namespace scevd
