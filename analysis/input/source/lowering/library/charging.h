#pragma once

#include "analysis/input/source/ast/survey.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace scevd {

/// Readies a module for work, once its containers have their models. It puts a charge before each
/// call of an algorithm or of `memcpy` and its like, and tells each charge what it may call back.
/// `functions` are those of the surveys, or null.
void chargeLibrary(llvm::Module &module, llvm::ArrayRef<Survey> surveys,
                   llvm::ArrayRef<llvm::Function *> functions);

} // namespace scevd
