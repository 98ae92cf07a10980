#pragma once

#include "analysis/input/source/frontend/parse.h"

#include <llvm/ADT/DenseSet.h>

namespace clang {
class FunctionDecl;
} // namespace clang
namespace llvm {
class Module;
} // namespace llvm

namespace scevd {

/// What the `written` functions call, in a module as Clang generated it. Any other function with a
/// body is looked through, to the written ones, the assembly and the `longjmp` that it leads to.
std::vector<CallingFunction>
callingFunctionsOf(const llvm::Module &module,
                   const llvm::DenseSet<const clang::FunctionDecl *> &written, const Parse &parse);

} // namespace scevd
