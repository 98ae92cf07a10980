#pragma once

#include "analysis/bounds/recurrences.h"
#include "analysis/bounds/rules/rules.h"
#include "analysis/ir/exit_tests.h"

#include <functional>

namespace scevd {

/// A bound that comes from what a loop's trips do, and not from one of its tests. The premises may
/// mention the trip, as a Limit's do.
struct Cap {
  /// How many trips can go round.
  Expr rounds;
  Premises premises;
  /// Whether the trip after those can reach a block.
  std::function<bool(const llvm::BasicBlock &)> reachesLast;
  RuleName rule;
};

/// What a cap's rule is given.
struct LoopFacts {
  const llvm::Loop &loop;
  Lifter &lifter;
  Recurrences &recurrences;
};

// Each rule is in the file of its name, with its proof.
std::vector<Cap> capsByArraySize(const LoopFacts &given);
std::vector<Cap> capsByDeclaration(const LoopFacts &given);
std::vector<Cap> capsByFiniteStates(const LoopFacts &given);
std::vector<Cap> capsByListEnd(const LoopFacts &given);
std::vector<Cap> capsByStringEnd(const LoopFacts &given);
std::vector<Cap> capsByStringSearch(const LoopFacts &given);

} // namespace scevd
