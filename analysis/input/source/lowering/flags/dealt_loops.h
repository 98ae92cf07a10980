#pragma once

// The loops whose trips a directive deals out.

#include "analysis/input/source/lowering/flags/regions.h"

#include <llvm/Analysis/LoopInfo.h>

namespace scevd {

struct DealtLoop {
  llvm::Loop *loop;
  /// The variables that its increment changes.
  llvm::SmallVector<llvm::AllocaInst *, 1> counters;
};

/// The region's loop, and those that it collapses with it. Outer ones come first.
std::vector<DealtLoop> dealtLoopsOf(const Region &region, const llvm::LoopInfo &loops);

/// OpenMP works out the count before the loop, from its start, bound and step. So this moves the
/// reading of the bound before the loop, and has the counter promise not to wrap. False if the
/// counter cannot.
bool countBeforehand(const DealtLoop &dealt);

} // namespace scevd
