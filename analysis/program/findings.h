#pragma once

#include "analysis/program/contexts/differences.h"
#include "analysis/program/memory/shown_writes.h"

namespace scevd {

/// A function's values by their positions in its unit. Those that have been deleted are null.
using Positions = std::vector<llvm::WeakVH>;

/// The analyses of one module.
struct ModuleAnalyses {
  explicit ModuleAnalyses(const World &world)
      : objects(world), effects(world, objects), pointers(world, effects),
        ranges(world, objects, effects, pointers), differences(world, ranges), shown(world.module) {
  }

  Objects objects;
  Effects effects;
  Pointers pointers;
  Ranges ranges;
  Differences differences;
  ShownWrites shown;
};

/// The facts that bear on the function's loops.
std::vector<Fact> factsFor(llvm::Function &function, const Positions &positions,
                           ModuleAnalyses &analyses);

} // namespace scevd
