#pragma once

#include "analysis/formula/expr.h"

namespace scevd {

/// A number that `value` is never below while every fact is at least 0. The search stops once it
/// has reached `goal`.
Int searchLowerBound(const Expr &value, const std::vector<Expr> &facts, const Int &goal);

} // namespace scevd
