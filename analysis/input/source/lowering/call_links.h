#pragma once

// What a compile for work does about the calls between a module's functions.

#include "analysis/input/source/ast/survey.h"
#include "analysis/input/source/lowering/flags/following.h"
#include "analysis/input/source/lowering/prepare.h"
#include "analysis/source.h"

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace scevd {

using FunctionSet = llvm::DenseSet<const llvm::Function *>;

/// Marks the library's charges, the indirect calls and the static variables, so that units can tell
/// them. Adds to `apart` what is not to be inlined.
void prepareForWork(llvm::Module &module, llvm::ArrayRef<Survey> surveys,
                    llvm::ArrayRef<llvm::Function *> functions, FunctionSet &apart);

/// Adds the library's functions and the compiler's, as far as the others call them.
void addBareCallees(std::vector<SourceFunction> &functions, llvm::Module &module,
                    Preparation &preparation, const FlagLimits &limits);

/// For both, `code` is the function, or a copy of it that is prepared.
IrUnitText unitOf(const llvm::Function &function, llvm::Function &code);
CallLinks linksOf(const llvm::Function &function, const llvm::Function &code);

} // namespace scevd
