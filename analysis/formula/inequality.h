#pragma once

#include "analysis/formula/expr.h"

namespace scevd {

/// Simpler expressions that are all at least 0 exactly when `value` is:
/// `255 - max(n, 1)` gives `255 - n`, and `4 * ceil(n / 4) <= 255` gives `n <= 252`.
std::vector<Expr> splitInequality(const Expr &value);

} // namespace scevd
