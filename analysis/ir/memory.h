#pragma once

#include "analysis/ir/aliasing.h"

namespace llvm {
class LoadInst;
} // namespace llvm

namespace scevd {

/// What promoteMemory did, and what it could not do.
struct MemoryNotes {
  /// The load whose memory an added value stands for.
  llvm::DenseMap<const llvm::Value *, const llvm::LoadInst *> addedFor;
  /// For a load from one fixed address that had to stay in its loop, what may change it.
  llvm::DenseMap<const llvm::LoadInst *, const llvm::Instruction *> changedBy;
  /// For a load that gives one value throughout a loop: the outermost such loop.
  llvm::DenseMap<const llvm::LoadInst *, const llvm::Loop *> fixedIn;
  /// For each value that is right only under strict aliasing, the load that made it so.
  llvm::DenseMap<const llvm::Value *, const llvm::LoadInst *> restsOnTypes;
};

/// Turns memory into values where loops need it: a load that a loop cannot change is made before
/// it, and a counter kept in memory becomes a phi. Only loads that feed an exit test, a header's
/// phi or `focus` are moved. Two reads in a loop that must give the same become one.
/// Stores stay, and replaced loads stay as dead code.
///
/// Unlike LICM this need not be safe to run, so it also moves loads that might trap.
MemoryNotes promoteMemory(Analyses &analyses, Aliasing &aliasing, llvm::Value *focus);

/// Whether this loads a local variable that `mem2reg` would have made a value.
bool loadsUnpromotedLocal(const llvm::LoadInst &load);

} // namespace scevd
