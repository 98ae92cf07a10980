#pragma once

// Follows the address of a global or local variable through arithmetic, choices, arguments and
// results. Any other use, such as storing it, lets it escape. While it has not escaped, no other
// pointer can reach the variable, so the writes that are met on the way are all its writes.

#include "analysis/program/memory/offsets.h"
#include "analysis/program/world.h"

#include <map>

namespace llvm {
class LoadInst;
} // namespace llvm

namespace scevd {

struct Write {
  llvm::Instruction *instruction = nullptr;
  Offsets offsets;
  /// In bytes; absent if it is not a constant.
  std::optional<std::int64_t> size;
};

struct Object {
  /// A global variable, an `alloca`, or a call that allocates.
  llvm::Value *variable = nullptr;
  std::int64_t size = 0;
  /// Whether `writes` and the initialiser are all that decide its contents.
  bool isSeen = true;
  std::vector<Write> writes;
  llvm::DenseMap<const llvm::Value *, Offsets> pointers;
};

/// The bytes that an access may start at.
struct Cells {
  const Object *object = nullptr;
  Offsets offsets;
};

class Objects {
public:
  explicit Objects(const World &world) : world_(world) {}

  /// All that a pointer may point to; absent unless every write to each object is seen.
  std::optional<llvm::SmallVector<Cells, 2>> cellsAt(llvm::Value &pointer);

private:
  const Object &objectOf(llvm::Value &variable);

  const World &world_;
  std::map<const llvm::Value *, Object> objects_;
};

/// Whether the write may change any of `size` bytes read at the cells.
bool overlaps(const Write &write, const Cells &cells, std::int64_t size);

} // namespace scevd
