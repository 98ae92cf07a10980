#pragma once

#include "analysis/library/routine.h"

#include <llvm/ADT/DenseMap.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace scevd {

using Declarations = llvm::DenseMap<const llvm::Function *, const clang::FunctionDecl *>;

/// Finds what the library's code for a routine may do, by all that it calls.
class Conducts {
public:
  explicit Conducts(const Declarations &declarations) : declarations_(declarations) {}

  Conduct of(const llvm::Function &function);

private:
  /// What a function does itself.
  struct Own {
    Conduct conduct;
    std::vector<const llvm::Function *> callees;
  };

  const Own &ownOf(const llvm::Function &function);
  [[nodiscard]] Conduct withoutBody(const llvm::Function &function) const;

  const Declarations &declarations_;
  llvm::DenseMap<const llvm::Function *, Own> own_;
};

} // namespace scevd
