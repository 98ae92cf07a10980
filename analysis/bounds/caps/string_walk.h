#pragma once

#include "analysis/bounds/caps/caps.h"

namespace scevd {

/// Loads that read the k-th byte of a string on trip k, as it was on entry to the loop.
struct StringWalk {
  llvm::SmallPtrSet<const llvm::Value *, 4> loads;
  /// The string's length: the trip on which they first give 0.
  Derived length;
};

std::vector<StringWalk> stringWalksOf(const LoopFacts &given);

} // namespace scevd
