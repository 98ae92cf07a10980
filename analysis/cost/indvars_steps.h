#pragma once

#include "analysis/cost/rehearsal.h"

#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace scevd {

/// The opening steps of `indvars` on one loop. The pass cannot be paused, so they are taken here,
/// with the utilities that it calls, and its cost tests are measured in between. Like the pass,
/// they leave a loop alone unless it is in simplified form.
class IndVarsSteps {
public:
  IndVarsSteps(llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses);

  /// Simplifies the users of each induction variable, and widens those that are extended.
  void simplifyUsers();
  void rewriteExitValues();
  void deleteDeadCode();

  /// The pass expands recurrences literally, so one that exists already is not free.
  [[nodiscard]] llvm::SCEVExpander &expander() { return expander_; }

private:
  llvm::Loop &loop_;
  Rehearsal::LoopAnalyses &analyses_;
  llvm::SCEVExpander expander_;
  llvm::SmallVector<llvm::WeakTrackingVH, 16> dead_;
};

} // namespace scevd
