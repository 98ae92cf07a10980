#pragma once

// Rounding keeps order. So where a counter is only moved and scaled by numbers, and is held to a
// number, a run that starts further from the exit never overtakes one that starts nearer.

#include "analysis/bounds/rules/rules.h"

namespace scevd {

struct MonotoneTest {
  llvm::PHINode *counter;
  /// Whether the test passes for great values, and fails for NaN; else for small ones.
  bool passesAbove;
};

std::optional<MonotoneTest> asMonotone(const TestFacts &test, const llvm::FCmpInst &comparison);

/// A number that the counter does not start beyond, seen from the exit.
std::optional<llvm::APFloat> furthestStart(const TestFacts &test, const MonotoneTest &monotone);

} // namespace scevd
