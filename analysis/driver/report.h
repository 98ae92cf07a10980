#pragma once

#include "analysis/bounds/loop_model.h"
#include "analysis/ir/nest.h"
#include "analysis/model/loop.h"

namespace scevd {

TripCount tripCountOf(LoopModel &model);
struct FoundTotal {
  Total total;
  /// Whether a ranking function gave it, which it does only if it beats the sum.
  bool isRanked = false;
};

FoundTotal totalOf(FunctionModel &function, const llvm::Loop &loop, const Nest &nest);

/// The count at each exiting block, with that block.
std::vector<std::pair<const llvm::BasicBlock *, ExitCount>> exitCountsOf(LoopModel &model);

} // namespace scevd
