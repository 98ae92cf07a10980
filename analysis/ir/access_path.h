#pragma once

// Addresses as the program writes them: `p->rows[i].len` is p, an offset, a load, and more offsets.
//
// Two paths that agree name the same memory as a reader sees it. Two that do not may still alias,
// so this proves nothing. It only tells a write that the code shows from one that is merely
// possible.

#include <llvm/ADT/SmallVector.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <unordered_map>

namespace llvm {
class AllocaInst;
class CallBase;
class Instruction;
class Value;
} // namespace llvm

namespace scevd {

/// The offsets `first`, `first + stride`, … up to `last`, in bytes.
struct Span {
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t stride = 0;

  auto operator<=>(const Span &) const = default;
};

struct AccessPath {
  const llvm::Value *root = nullptr;
  /// There is a load between each and the next.
  llvm::SmallVector<Span, 3> steps{Span()};
  /// How many bytes are read or written at its end.
  std::int64_t bytes = 1;

  bool operator==(const AccessPath &) const = default;

  [[nodiscard]] bool overlaps(const AccessPath &other) const;
  /// This path as seen from where `start` points, with no root; none if it does not lead through.
  [[nodiscard]] std::optional<AccessPath> from(const AccessPath &start) const;
  /// The path that goes on from this one as `rest` does from its root.
  [[nodiscard]] AccessPath followedBy(const AccessPath &rest) const;
};

using AccessPaths = llvm::SmallVector<AccessPath, 1>;

/// Remembers what it has traced, so the code must not change while it lives.
class PathFinder {
public:
  /// The ways to write where a pointer points. It looks through phis, the contents of local
  /// variables, and callees that only return an address.
  AccessPaths of(const llvm::Value &pointer);
  /// What a load or a call of `strlen` reads.
  AccessPaths readBy(const llvm::Instruction &reader);
  /// What a store writes, or a call that writes only through its arguments.
  AccessPaths writtenBy(const llvm::Instruction &writer);

private:
  AccessPaths trace(const llvm::Value &pointer);
  AccessPaths behind(const AccessPaths &addresses);
  AccessPaths ofChoice(const llvm::Instruction &choice);
  AccessPaths ofResult(const llvm::CallBase &call);

  llvm::SmallVector<const llvm::Value *> open_;
  /// Of phis, loads and calls. One within a cycle lacks the ways that lead round it.
  std::unordered_map<const llvm::Value *, AccessPaths> known_;
};

/// The pointers that the function puts into a local object, each with its offset.
llvm::SmallVector<std::pair<std::int64_t, const llvm::Value *>>
pointersIn(const llvm::AllocaInst &local);

} // namespace scevd
