#pragma once

// Asks the points-to analysis about the writers that nothing cheaper shows to spare a load.

#include "analysis/ir/aliasing.h"
#include "analysis/program/pointers/footprints.h"

namespace scevd {

/// Whether the address may be the same on each trip, if the loads that it is made of are.
bool mayBeFixed(const llvm::Value &value, const llvm::Loop &loop, unsigned depth = 0);

struct Spared {
  const llvm::Instruction *writer = nullptr;
  Footprints::Grounds grounds;
};

/// For the loops of one function.
class Sparing {
public:
  Sparing(llvm::Function &function, Effects &effects, Pointers &pointers)
      : analyses_(function), aliasing_(function, analyses_), effects_(effects),
        pointers_(pointers) {}

  /// Only for the loops around the load in which no other writer may change it, since a part of a
  /// loop's writers is of no use. Those that are `settled` are known to spare it.
  std::vector<Spared> find(llvm::LoadInst &load,
                           const llvm::SmallPtrSetImpl<const llvm::Instruction *> &settled);

private:
  /// Whether the writer is no obstacle.
  bool weigh(llvm::Instruction &writer, llvm::LoadInst &load, std::vector<Spared> &found);

  Analyses analyses_;
  Aliasing aliasing_;
  Effects &effects_;
  Pointers &pointers_;
};

} // namespace scevd
