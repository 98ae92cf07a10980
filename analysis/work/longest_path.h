#pragma once

#include "analysis/formula/expr.h"

#include <llvm/Analysis/LoopInfo.h>

#include <map>

namespace scevd {

/// What some blocks add to a path. An inner loop's header stands for all of it.
using Weights = std::map<const llvm::BasicBlock *, Expr>;

struct LongestPath {
  Expr most;
  /// Whether every path that neither throws nor stops in a call adds just that.
  bool isEvery = true;
};

/// From `start`, within one trip of `loop`, or to the function's end if that is null. The function
/// has no cycles but its loops.
LongestPath longestPath(const llvm::BasicBlock &start, const llvm::Loop *loop,
                        const llvm::LoopInfo &loops, const Weights &weights);

} // namespace scevd
