#pragma once

// Gives the regions of the points-to analysis as objects with their writes, so that ranges reach
// memory on the heap, and variables whose addresses are stored.

#include "analysis/program/memory/objects.h"
#include "analysis/program/pointers/points_to.h"

namespace scevd {

class RegionObjects {
public:
  explicit RegionObjects(const PointsTo &pointsTo);

  /// All that the load may read; absent unless every write to each region is seen.
  std::optional<llvm::SmallVector<Cells, 2>> cellsOf(const llvm::LoadInst &load);

private:
  const PointsTo &pointsTo_;
  std::map<unsigned, Object> objects_;
};

} // namespace scevd
