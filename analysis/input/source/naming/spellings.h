#pragma once

#include "analysis/input/source/naming/variables.h"

namespace scevd {

/// Whether the function takes a pointer for a number, so that counting it in elements would not do.
bool usesAddresses(const llvm::Function &function);

/// Fills in the ways to write what each load of the function reads, where its address has a path.
/// With `forWork`, also the notes' `arguments` and `pointees`.
void spell(SourceNotes &notes, const Variables &variables, const Paths &paths,
           const Numbering &numbering, bool inBytes,
           const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals,
           bool forWork);

} // namespace scevd
