#pragma once

#include "analysis/input/source/naming/variables.h"

namespace scevd {

/// Whether the function takes a pointer for a number, so that counting it in elements would not do.
bool usesAddresses(const llvm::Function &function);

/// The ways to write what each load of the function reads, where its address has a path.
std::vector<Spelling>
spellLoads(const Variables &variables, const Paths &paths, const Numbering &numbering, bool inBytes,
           const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals);

} // namespace scevd
