#pragma once

#include <llvm/IR/ValueHandle.h>

#include <vector>

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace scevd {

/// Keeps a variable that may be unset apart from the values that it is set to.
///
/// LLVM takes an unset variable to hold whatever suits it, so after `if (keep) saved = k;` it has
/// one value for `saved` and `k`. But `saved` is no name for `k`. While memory becomes values,
/// each variable therefore starts with a placeholder of its own.
class Placeholders {
public:
  /// For the scalar of that type at that offset in a local.
  void plant(llvm::AllocaInst &local, llvm::Type &type, std::uint64_t offset);
  /// Makes them all undefined again. Only what then is a constant is folded.
  void remove();

private:
  std::vector<llvm::WeakVH> planted_;
};

} // namespace scevd
