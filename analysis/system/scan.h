#pragma once

// A string that a loop and those within it read their way along, in steps of any size.
//
// The system gets one more variable: the address of the first 0 from where the scan starts. Nothing
// in the loop writes to the string, so a byte that is not 0 lies elsewhere. If the scan is not past
// that address, such a byte therefore lies before it, and the distance to it can rank the loops.

#include "analysis/formula/integer.h"
#include "analysis/ir/known_trip.h"
#include "analysis/ir/nest.h"

namespace scevd {

class WorkingCopy;

struct Scan {
  struct Read {
    llvm::LoadInst *load;
    /// The innermost loop that holds it.
    const llvm::Loop *loop;
    KnownTrip atEnd;

    /// Whether a path that takes this edge after the load has read something other than 0.
    [[nodiscard]] bool isNonZeroAt(const llvm::BasicBlock &from, const llvm::BasicBlock &to,
                                   const llvm::DominatorTree &tree) const;
  };

  Nest region;
  // It starts at `base + index + offset`, in values that are fixed on entry to the region.
  llvm::Value *base = nullptr;
  llvm::Value *index = nullptr;
  Sign indexSign = Sign::Signed;
  Int offset{0};
  std::vector<Read> reads;
};

/// The string whose end stops `loop`, if all of a nest that holds the loop moves along it and
/// leaves it unchanged.
std::optional<Scan> scanOf(const llvm::Loop &loop, const Nest &nest, WorkingCopy &copy);

} // namespace scevd
