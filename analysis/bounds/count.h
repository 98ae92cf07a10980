#pragma once

#include "analysis/bounds/loop_model.h"
#include "analysis/model/loop.h"

namespace scevd {

/// Premises that no longer mention the trip, without those that the facts prove.
struct Settled {
  Premises premises;
  /// One that the facts refute. A condition is preferred.
  std::optional<Premise> broken;
};

/// What it takes for the premises to hold on trips 0 to `lastTrip`.
Settled settle(const Premises &premises, LoopModel &model, const Expr &lastTrip);

/// On how many trips of one entry a block is reached.
struct Count {
  std::optional<Derived> exact;
  /// Set only if it says more than the range of a type.
  std::optional<Derived> max;
  /// The least constant proved.
  std::optional<Derived> ceiling;
  /// Set if no exit can be taken.
  std::optional<Premises> endless;
  /// Whether an exact count was given up for a condition that has no text.
  bool needsUnnamed = false;
  /// The exits whose count needs something that is false.
  std::map<const Exit *, Premise> broken;
  std::vector<ProofStep> proof;
};

/// Counts the trips that reach `block`, which lies in the loop. `only` leaves out the exits of
/// all other blocks.
const Count &countRuns(LoopModel &model, const llvm::BasicBlock &block,
                       const llvm::BasicBlock *only = nullptr);

} // namespace scevd
