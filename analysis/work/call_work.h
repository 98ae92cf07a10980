#pragma once

#include "analysis/work/loop_trips.h"

namespace scevd {

/// The work of one call instruction.
struct CallWork {
  /// In one call of the function, and in one run of the instruction.
  Amount total;
  Amount each;
  /// Whether `each` is no more on one trip than on any other.
  bool isUniform = false;
  /// As WorkPart has them.
  std::string label;
  std::optional<std::string> text;
};

/// Without the calls within a cycle.
CallWork workOf(const Call &call, LoopTrips &trips, const WorkContext &context);

/// What the call passes, and what holds there.
RecursiveCall describeRecursion(const Call &call, const Target &target, WorkBench &bench);

} // namespace scevd
