#pragma once

#include "analysis/work/calls.h"

namespace scevd {

/// Whether it points into a local variable.
bool isLocal(const llvm::Value *pointer);

/// What a call of the function may write. Calls within a cycle add only what they name.
Writes writesOf(llvm::Function &function, const Calls &calls, const std::string &file);

/// The places that one instruction of the written function names and writes.
std::vector<std::pair<Trail, Writes::Shown>> shownWritesOf(llvm::Instruction &writer,
                                                           const Calls &calls);

} // namespace scevd
