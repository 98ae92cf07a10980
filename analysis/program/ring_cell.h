#pragma once

// A cell that is stepped and wrapped, as the index of a ring buffer is, stays below the ring's
// size.
//
// The proof is by induction over the stores as they happen: if each value that the cell has had is
// below the size, so is the next. The first, the last and the other values are tried apart, which
// decides the test that wraps.

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace scevd {

/// A store to the cell of something that is computed from a load of it.
struct OwnStep {
  llvm::StoreInst *store;
  llvm::LoadInst *old;
  const llvm::DominatorTree *tree;
};

/// `others` holds what else the cell is ever given. Full if no size is found.
llvm::ConstantRange rangeOfRing(llvm::ArrayRef<OwnStep> steps, const llvm::ConstantRange &others);

} // namespace scevd
