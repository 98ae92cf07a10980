#pragma once

#include <llvm/IR/Module.h>

namespace scevd {

/// Turns a file's module into the bitcode that widen() reads.
class ModuleWriter {
public:
  /// Takes the module before anything is inlined.
  explicit ModuleWriter(llvm::Module &module);

  /// Call it once all units are cut out, since it changes the module. A header's `static` functions
  /// and variables are open to each file that includes it.
  std::string write(bool isHeader);

private:
  llvm::Module &module_;
  std::vector<llvm::Function *> called_;
  std::vector<std::pair<llvm::Function *, std::uint64_t>> hashes_;
};

} // namespace scevd
