#include "analysis/program/pointers/region_objects.h"

#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

/// Nothing reads what such a call leaves.
bool endsLifetime(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && (call->isLifetimeStartOrEnd() ||
                             (trustIn(*call) == Trust::Library && maySetErrno(instruction)));
}

} // namespace

RegionObjects::RegionObjects(const PointsTo &pointsTo) : pointsTo_(pointsTo) {
  for (const PointsTo::Write &write : pointsTo.writes())
    for (const Spot &place : pointsTo.of(*write.pointer).places)
      if (!pointsTo.regionAt(place).hasEscaped && !endsLifetime(*write.instruction)) {
        const Extent extent = write.access.at(place);
        objects_[place.region].writes.push_back({write.instruction, extent.starts, extent.size});
      }
}

std::optional<llvm::SmallVector<Cells, 2>> RegionObjects::cellsOf(const llvm::LoadInst &load) {
  // An object of unknown size has too many cells, unless the offsets have an end.
  constexpr std::int64_t anySize = std::int64_t{1} << 48;
  const Targets &targets = pointsTo_.of(*load.getPointerOperand());
  if (targets.isUnknown || targets.text || targets.places.empty())
    return std::nullopt;
  const llvm::DataLayout &layout = load.getDataLayout();
  llvm::SmallVector<Cells, 2> cells;
  for (const Spot &place : targets.places) {
    const FlowGraph::Region &region = pointsTo_.regionAt(place);
    if (region.function || (region.hasEscaped && !region.isConstant))
      return std::nullopt;
    Object &object = objects_[place.region];
    object.variable = region.origin;
    object.size = region.type != nullptr
                      ? static_cast<std::int64_t>(layout.getTypeAllocSize(region.type))
                      : anySize;
    cells.push_back({&object, place.ofElement(1).starts});
  }
  return cells;
}

} // namespace scevd
