#pragma once

#include "analysis/ir/analyses.h"
#include "analysis/ir/nest.h"

namespace scevd {

/// The instructions in the nest that may write to the object that `address` points into.
std::vector<llvm::Instruction *> writersOfObject(llvm::Value &address, const Nest &nest,
                                                 Analyses &analyses);

} // namespace scevd
