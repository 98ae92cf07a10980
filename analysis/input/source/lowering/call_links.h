#pragma once

// What a compile for work does about the calls between a module's functions.

#include "analysis/input/source/lowering/flags/following.h"
#include "analysis/input/source/lowering/prepare.h"
#include "analysis/source.h"

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace scevd {

/// Marks the indirect calls and the static variables, so that units can tell them.
void markForWork(llvm::Module &module);

using FunctionSet = llvm::DenseSet<const llvm::Function *>;

/// Adds to those that are not to be inlined: the recursive ones, whose calls count, and the `named`
/// ones that lead to any, so that a chain of calls can be told.
void keepApartForWork(llvm::Module &module, const FunctionSet &named, FunctionSet &apart);

/// Adds the library's functions and the compiler's, as far as the others call them.
void addBareCallees(std::vector<SourceFunction> &functions, llvm::Module &module,
                    Preparation &preparation, const FlagLimits &limits);

/// For both, `code` is the function, or a copy of it that is prepared.
IrUnitText unitOf(const llvm::Function &function, llvm::Function &code);
CallLinks linksOf(const llvm::Function &function, const llvm::Function &code);

} // namespace scevd
