#pragma once

#include "analysis/ir/analyses.h"

namespace scevd {

using KnownValues = llvm::DenseMap<const llvm::Value *, llvm::Constant *>;

/// Where one trip can go, if some of its values are known.
struct KnownTrip {
  /// With the blocks that it may leave the loop for.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> reached;
  llvm::DenseSet<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> edges;
  KnownValues values;
  bool goesRound = false;

  /// Null unless it follows from what was given.
  [[nodiscard]] llvm::Constant *constantOf(llvm::Value &value) const;
};

/// The given values must not lie in an inner loop.
KnownTrip tripWith(const llvm::Loop &loop, const KnownValues &given, Analyses &analyses);
KnownTrip tripWithZeros(const llvm::Loop &loop,
                        const llvm::SmallPtrSetImpl<const llvm::Value *> &zeros,
                        Analyses &analyses);

} // namespace scevd
