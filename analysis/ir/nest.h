#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

namespace scevd {

/// A loop with those in it, and perhaps one more that lies on a way out of it. To LLVM that tail
/// follows the loop. To a reader of the source it is an inner loop, which is entered once at most.
struct Nest {
  const llvm::Loop *loop = nullptr;
  const llvm::Loop *tail = nullptr;

  [[nodiscard]] bool contains(const llvm::Loop *other) const {
    return other != nullptr &&
           (loop->contains(other) || (tail != nullptr && tail->contains(other)));
  }
  /// Those of the loop in reverse post-order, then those on the way to the tail, then the tail's.
  [[nodiscard]] llvm::SmallSetVector<llvm::BasicBlock *, 16>
  blocks(const llvm::LoopInfo &loops) const;

  auto operator<=>(const Nest &) const = default;
};

} // namespace scevd
