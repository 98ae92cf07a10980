#pragma once

// Which values a caller can choose, and whether a choice leads to a loop.

#include "analysis/bounds/loop_model.h"

namespace scevd {

/// Whether the value comes from outside the function. One that the function computes or stores
/// may never be what is guessed, as after `if (size == 0) size = 16`.
bool isInput(const llvm::Value &value, LoopModel &model);

/// Whether some path leads to the loop when the model's bindings give the inputs their values. Each
/// branch on it must be decided by them, or be free to go that way whatever they are.
bool isReached(LoopModel &model, llvm::ArrayRef<llvm::Value *> inputs);

} // namespace scevd
