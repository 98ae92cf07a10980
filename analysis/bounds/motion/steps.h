#pragma once

#include "analysis/bounds/recurrences.h"

namespace scevd {

/// One way round a loop.
struct Step {
  /// What each of the states becomes.
  std::vector<Expr> next;
  /// What holds on the way.
  std::vector<Relation> guards;

  /// `known`, with the guards. Contradictory if this way cannot be taken.
  [[nodiscard]] Facts factsOn(Facts known) const;
};

/// Every way round a loop, as some of its states see it. No branch, `min` or `max` is left in
/// what they become, and an inner loop shows only in which direction it moves a value.
struct Steps {
  std::vector<const Meaning *> states;
  std::vector<Step> ways;
  Premises premises;

  /// An expression over the states, one step later.
  [[nodiscard]] Expr after(const Expr &value, const Step &step) const;
};

/// For the states in `seed`, and a few that those depend on. Nothing if there are too many ways.
std::optional<Steps> stepsOf(const Expr &seed, const llvm::Loop &loop, Lifter &lifter,
                             Recurrences &recurrences);

/// The symbols of one role in the expression, each once.
std::vector<const Meaning *> symbolsIn(const Expr &value, Role role, const Lifter &lifter);

} // namespace scevd
