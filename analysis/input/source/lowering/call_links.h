#pragma once

// What a compile for work does about the calls between a module's functions.

#include "analysis/source.h"

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace scevd {

/// Marks the indirect calls and the static variables, so that units can tell them.
void markForWork(llvm::Module &module);

/// Those that can call themselves. Inlining one would hide a recursive call.
llvm::DenseSet<const llvm::Function *> recursiveFunctionsOf(llvm::Module &module);

/// `code` is the function, or a copy of it that is prepared.
CallLinks linksOf(const llvm::Function &function, const llvm::Function &code);

} // namespace scevd
