#pragma once

#include "analysis/bounds/motion/gap.h"

namespace scevd {

/// A gap that only one value narrows, and the way that value goes on each trip.
struct Progression {
  /// The value, and the same on the first trip that the test sees.
  Expr symbol;
  Expr start;
  /// In terms of `symbol`.
  Expr next;
  /// What its type holds.
  Interval range;
  Premises premises;
  /// The room is `weight * symbol + rest`.
  Int weight;
  Expr rest;
  /// What the value was one trip before `start`, if the test follows the step.
  std::optional<Expr> earlier;
};

/// The value is a state that every move treats alike, or a fixed value shifted by a counter.
std::optional<Progression> progressionOf(const TestFacts &test, const Motion &motion);

} // namespace scevd
