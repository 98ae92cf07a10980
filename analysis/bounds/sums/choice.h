#pragma once

#include "analysis/bounds/count.h"
#include "analysis/ir/nest.h"

namespace scevd {

struct BestTotal {
  Count count;
  /// Whether a ranking function gave it.
  bool isRanked = false;
};

/// A loop's trips in one entry into the outermost nest that holds it: the sum of its counts, or the
/// bound from a ranking function if that is clearly less.
BestTotal bestTotal(FunctionModel &function, const llvm::Loop &loop, const Nest &nest);

} // namespace scevd
