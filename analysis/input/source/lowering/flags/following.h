#pragma once

#include "analysis/input/source/frontend/parse.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace scevd {

/// What is left of a project's flags once the code follows them as far as it can.
struct FlagLimits {
  /// The functions whose code is not what the project's compiler makes, each with a sentence that
  /// says why. Their loops have no answers.
  llvm::DenseMap<const llvm::Function *, std::string> unsupported;
  /// Those and others that must not be inlined.
  llvm::DenseSet<const llvm::Function *> apart;
  /// Whether the module shows every call and store, as the wider scopes need.
  bool isComplete = true;
};

/// Rewrites a module, as Clang generated it, for the flags that Clang has not followed.
FlagLimits followFlags(llvm::Module &module, const Parse &parse);

} // namespace scevd
