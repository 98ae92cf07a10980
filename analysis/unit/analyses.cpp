#include "analysis/unit/analyses.h"

#include <llvm/IR/Module.h>

#include <map>

namespace scevd {

llvm::TargetLibraryInfo libraryInfoFor(const llvm::Function &function) {
  // Building the table takes longer than analysing a typical function.
  static std::map<std::string, llvm::TargetLibraryInfoImpl> byTriple;
  const llvm::Triple &triple = function.getParent()->getTargetTriple();
  return llvm::TargetLibraryInfo(byTriple.try_emplace(triple.str(), triple).first->second,
                                 &function);
}

Analyses::Analyses(llvm::Function &function)
    : library(libraryInfoFor(function)), assumptions(function), dominators(function),
      loops(dominators), evolution(function, library, assumptions, dominators, loops) {}

} // namespace scevd
