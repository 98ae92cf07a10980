#pragma once

#include "analysis/bounds/count.h"
#include "analysis/model/loop.h"

namespace scevd {

/// The loop's trips summed over the loops around it. Only `exact` and `max` are of the total.
Count sumOverNest(FunctionModel &function, const llvm::Loop &loop);

} // namespace scevd
