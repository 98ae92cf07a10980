#pragma once

// What the values of a loop are computed from.

#include "analysis/bounds/loop_model.h"

#include <llvm/ADT/SetVector.h>

namespace scevd {

using Slice = llvm::SmallSetVector<llvm::Instruction *, 16>;

/// The loop's instructions that the roots are computed from, nearest first. What a load's address
/// or a call's arguments come from is left out.
Slice sliceOf(const llvm::Loop &loop, llvm::ArrayRef<llvm::Value *> roots);

/// Whether only a change of memory could make the value differ from trip to trip.
bool dependsOnMemoryAlone(const llvm::Loop &loop, llvm::Value &value);

/// Whether it takes one element from a container. Something else is to blame then.
bool isPop(const llvm::Instruction &writer);

/// A load from one fixed place, and what may change it.
struct Clobber {
  const llvm::LoadInst *load;
  const llvm::Instruction *writer;
  /// Whether the code shows the write, which is else only possible.
  bool isShown = false;
};

/// What may change the load or, if its address depends on memory alone, a load on the way to it.
std::optional<Clobber> clobberOf(LoopModel &model, llvm::LoadInst &load);

/// The load that gives the next node, if `load` reads from a list that the loop walks.
const llvm::LoadInst *linkBehind(const llvm::Loop &loop, llvm::LoadInst &load);

} // namespace scevd
