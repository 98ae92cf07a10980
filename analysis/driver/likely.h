#pragma once

#include "analysis/driver/workbench.h"
#include "analysis/ir/nest.h"

namespace scevd {

/// Whether only memory may be in the way of a better answer, so that a hopeful copy is worth
/// making.
bool mayBeLikely(const Loop &loop);

/// Gives the loop's count and total what a hopeful workbench finds beyond them.
void addLikely(Loop &loop, Workbench &hopeful, const llvm::Loop &natural,
               const std::optional<Nest> &nest);

} // namespace scevd
