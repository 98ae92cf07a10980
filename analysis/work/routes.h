#pragma once

// Addresses as the code computes them, whatever has been written meanwhile.

#include "analysis/work/summary.h"

#include <llvm/IR/Instructions.h>

namespace scevd {

/// Constant offsets from a value, with a load between each and the next.
struct Trail {
  llvm::Value *root = nullptr;
  /// There is one more than there are loads.
  std::vector<std::int64_t> offsets;
  /// The earliest first.
  std::vector<llvm::LoadInst *> loads;

  [[nodiscard]] bool isSame(const Trail &other) const {
    return root == other.root && offsets == other.offsets;
  }
  /// Whether the two differ in their last offsets at most.
  [[nodiscard]] bool hasBaseOf(const Trail &other) const;
  /// With the offsets of a route from where it points.
  [[nodiscard]] Trail followedBy(const Route &route) const;
};

Trail trailOf(llvm::Value &pointer);
/// Likewise, but an index that is no constant counts as 0.
Trail trailToArrayOf(llvm::Value &pointer);

/// For a root that is an argument or a global. `file` is that of the task.
std::optional<Route> routeOf(const Trail &trail, const std::string &file);
/// The variable that a route starts from, which is declared in the module if need be.
llvm::GlobalVariable &globalOf(const Route &route, llvm::Module &module, const std::string &file);

/// A tag of type-based aliasing as text, from which another module can make it again. Null is
/// empty.
std::string tagText(const llvm::MDNode *tag);
llvm::MDNode *tagOf(llvm::StringRef text, llvm::LLVMContext &context);

} // namespace scevd
