#pragma once

// What the code in sight says about a write that aliasing cannot rule out. A likely count ignores
// the writes that nothing shows.

#include "analysis/ir/access_path.h"
#include "analysis/ir/scope_facts.h"

#include <llvm/ADT/DenseSet.h>

#include <map>

namespace scevd {

/// What a reader in a loop depends on, as far as a writer could change it. One that comes after the
/// read of a list's link can no longer change the way on from that node.
AccessPaths pathsAtStake(AccessPaths paths, bool writerComesLater);

/// For the instructions of one function as it is written.
class Evidence {
public:
  Evidence(llvm::Function &function, llvm::ArrayRef<Fact> facts);

  /// Whether the writer names what is read, itself or in a callee.
  bool isShown(const llvm::Instruction &writer, const llvm::Instruction &reader, bool comesLater);
  /// Whether it is not shown, and has no body that is still to be looked at.
  bool isOnlyPossible(const llvm::Instruction &writer, const llvm::Instruction &reader,
                      bool comesLater);
  /// Whether code that may run at any time writes what is read.
  [[nodiscard]] bool isInterrupted(const llvm::Instruction &reader) const {
    return interrupted_.contains(&reader);
  }

private:
  PathFinder paths_;
  llvm::DenseSet<const llvm::Value *> examined_;
  llvm::DenseSet<const llvm::Value *> interrupted_;
  llvm::DenseSet<std::pair<const llvm::Value *, const llvm::Value *>> changes_;
  std::map<std::pair<const llvm::Instruction *, bool>, AccessPaths> read_;
};

} // namespace scevd
