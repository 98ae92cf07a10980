#pragma once

#include "analysis/ir/aliasing.h"

namespace llvm {
class LoadInst;
} // namespace llvm

namespace scevd {

/// A write that is taken not to happen.
struct Hope {
  const llvm::Instruction *writer = nullptr;
  const llvm::Instruction *reader = nullptr;
};

/// Whether a writer may be taken to leave alone what a load reads.
using HopeTest = llvm::function_ref<bool(const llvm::Instruction &, const llvm::LoadInst &)>;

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
  std::vector<Hope> hopes;
  /// For each value that is right only by such hopes, their readers.
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<const llvm::Instruction *, 2>> restsOnHopes;
};

/// Turns memory into values where loops need it: a load that a loop cannot change is made before
/// it, and a counter kept in memory becomes a phi. Only loads that feed an exit test, a header's
/// phi or `focus` are moved. Two reads in a loop that must give the same become one.
/// Stores stay, and replaced loads stay as dead code.
///
/// Unlike LICM this need not be safe to run, so it also moves loads that might trap.
/// Given `mayHope`, it goes on to the loads that only such writers keep in their loops.
void promoteMemory(Analyses &analyses, Aliasing &aliasing, llvm::Value *focus, HopeTest mayHope,
                   MemoryNotes &notes);

/// Whether this loads a local variable that `mem2reg` would have made a value.
bool loadsUnpromotedLocal(const llvm::LoadInst &load);

} // namespace scevd
