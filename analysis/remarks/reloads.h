#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace scevd {

struct RepeatedLoad {
  const llvm::LoadInst *load;
  /// Else it is the base of an address.
  bool isBound;
};

/// The loads of an optimised innermost loop that read one address on every trip, and give its bound
/// or a base pointer. None if the loop has a call or a volatile access, which is then the obstacle.
std::vector<RepeatedLoad> reloadsIn(const llvm::Loop &loop);

} // namespace scevd
