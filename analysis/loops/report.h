#pragma once

#include "analysis/loops/loop_model.h"
#include "analysis/model/loop.h"

namespace scevd {

TripCount tripCountOf(LoopModel &model);

/// The count at each exiting block, with that block.
std::vector<std::pair<const llvm::BasicBlock *, ExitCount>> exitCountsOf(LoopModel &model);

} // namespace scevd
