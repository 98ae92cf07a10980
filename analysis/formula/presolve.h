#pragma once

// Most questions about a loop's guards are so plain that setting them up for isl would take longer
// than all other analysis. These steps make a question smaller, and never change its answer.

#include "analysis/formula/expr.h"

#include <optional>

namespace scevd {

/// The least `value` where each constraint is at least 0. All are linear.
struct LinearProblem {
  Expr value;
  std::vector<Expr> constraints;
};

/// Nothing if the constraints rule each other out. The symbols' ids must be below `count`.
std::optional<LinearProblem> presolve(const Expr &value, llvm::ArrayRef<Expr> constraints,
                                      unsigned count);

} // namespace scevd
