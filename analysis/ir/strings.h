#pragma once

// What a loop does to a string, and what it does when it reads the final 0.

#include "analysis/ir/analyses.h"

namespace scevd {

/// The instructions in the loop that may write to the object that `address` points into.
std::vector<llvm::Instruction *> writersOfObject(llvm::Value &address, const llvm::Loop &loop,
                                                 Analyses &analyses);

/// Where one trip can go, if some of its loads give 0.
struct ZeroTrip {
  /// With the blocks that it may leave the loop for.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> reached;
  llvm::DenseSet<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> edges;
  bool goesRound = false;
};

/// The loads must not lie in an inner loop.
ZeroTrip tripWithZeros(const llvm::Loop &loop,
                       const llvm::SmallPtrSetImpl<const llvm::Value *> &zeros, Analyses &analyses);

} // namespace scevd
