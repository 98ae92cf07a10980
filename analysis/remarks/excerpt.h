#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>

#include <map>

namespace scevd {

/// A module with copies of these functions and of the constants that they use. It declares
/// whatever else they name.
std::unique_ptr<llvm::Module> excerptOf(llvm::ArrayRef<const llvm::Function *> functions);

/// The functions of a module that has not been optimised, each with what it may inline.
class Excerpts {
public:
  explicit Excerpts(const llvm::Module &module) : slots_(&module, false) {}

  /// It stays the same when other functions change, or lines are added above.
  std::string keyOf(const llvm::Function &root, llvm::StringRef flags);
  /// In it the root is exported, and a callee is private only if nothing else calls it.
  std::unique_ptr<llvm::Module> of(const llvm::Function &root);

private:
  std::vector<const llvm::Function *> closureOf(const llvm::Function &root);
  const std::string &digestOf(const llvm::Function &function);

  llvm::ModuleSlotTracker slots_;
  std::map<const llvm::Function *, std::string> digests_;
};

} // namespace scevd
