#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/IntEqClasses.h>

#include <vector>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace scevd {

/// Pointers that may stand in one formula: the function compares or subtracts them, or what it
/// computes from them.
struct PointerGroup {
  std::vector<const llvm::Value *> members;
  /// Whether one of them is made from a number, or is taken for one.
  bool meetsNumbers = false;
  /// Those that are computed from no other.
  std::vector<const llvm::Value *> roots;
  /// Divides each offset, in bytes, by which one is computed from another.
  std::uint64_t stride = 0;
};

class PointerGroups {
public:
  using Pair = std::pair<const llvm::Value *, const llvm::Value *>;

  /// The pointers of each pair in `tied` are also kept together.
  PointerGroups(const llvm::Function &function, llvm::ArrayRef<Pair> tied);

  /// Null for a pointer that meets nothing.
  [[nodiscard]] const PointerGroup *of(const llvm::Value &pointer) const {
    return groupOf_.lookup(&pointer);
  }

private:
  /// Adds the pointer with all that it is computed from, and gives its number.
  unsigned add(const llvm::Value &pointer);
  void join(const llvm::Value &left, const llvm::Value &right);

  llvm::DenseMap<const llvm::Value *, unsigned> numbers_;
  llvm::IntEqClasses classes_;
  std::vector<const llvm::Value *> ordered_;
  std::vector<PointerGroup> groups_;
  llvm::DenseMap<const llvm::Value *, const PointerGroup *> groupOf_;
};

/// Whether the value turns a pointer into a number that its function goes on to compute with.
/// The operands of a pointer difference do not count.
bool takesAddressForNumber(const llvm::Value &value);

} // namespace scevd
