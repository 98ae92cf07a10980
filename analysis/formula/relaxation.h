#pragma once

#include "analysis/formula/expr.h"

namespace scevd {

/// A number that `value` is never below while every fact is at least 0. It stops at the top of
/// what is `wanted`, and does not work for a number below that range.
Int lowerBoundOf(const Expr &value, const std::vector<Expr> &facts, const Interval &wanted);

} // namespace scevd
