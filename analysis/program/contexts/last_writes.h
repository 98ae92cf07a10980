#pragma once

// Finds the writes that a load may see, by walking back from it: through its function, into the
// callees that write its cell, and out to every caller.
//
// The cell is named by a base and a constant offset. The name changes at each call, and a walk that
// comes to where the base is computed gives up, so the name always means the same bytes. Each path
// must end at a write that is sure to cover the cell, and pass only what is sure to spare it.

#include "analysis/program/pointers/footprints.h"

namespace scevd {

struct LastWrite {
  /// A store, or a `memset` or `memcpy`.
  llvm::Instruction *instruction = nullptr;
  /// From its first byte to the cell.
  std::int64_t skipped = 0;
  /// If it stores the whole cell: the value, or the argument that this comes from.
  llvm::Use *value = nullptr;
};

class LastWrites {
public:
  LastWrites(const World &world, Effects &effects, Pointers &pointers)
      : world_(world), effects_(effects), pointers_(pointers) {}

  /// None, unless they are all found.
  std::vector<LastWrite> before(llvm::LoadInst &load, bool trustsLibrary);

private:
  class Walk;

  const World &world_;
  Effects &effects_;
  Pointers &pointers_;
  std::map<const llvm::Instruction *, Effects::Summary> summaries_;
};

} // namespace scevd
