#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace scevd {

/// Removes the blocks that no path reaches, and the ways out of a scope that Clang adds but never
/// takes. Leads each way of `&&` and `||` straight to its end.
void removeDeadEnds(llvm::Function &function);

/// The passes that reveal counts and leave each loop as written: variables become values, and
/// small callees without loops are inlined, so that `v.size()` and iterators are arithmetic.
///
/// Nothing rotates, merges or deletes loops, and nothing folds on the strength of undefined
/// behaviour, which would hide an assumption.
class Preparation {
public:
  /// The functions in `kept` are never inlined.
  Preparation(llvm::Module &module, llvm::DenseSet<const llvm::Function *> kept);

  void prepare(llvm::Function &function);

private:
  bool prepareToInline(llvm::Function &callee);

  llvm::DenseSet<const llvm::Function *> kept_;
  llvm::DenseMap<const llvm::Function *, bool> inlinable_;
  unsigned depth_ = 0;
};

} // namespace scevd
