#pragma once

#include "analysis/formula/expr.h"

namespace scevd {

/// An equal expression that is no longer, and often shorter to read: `max(n - 1, 0) + 1` becomes
/// `max(n, 1)`, and `floor((n - 1) / 4) + 1` becomes `ceil(n / 4)`.
Expr tidy(const Expr &value);

/// An equal expression, with `mod(a, d)` for each `a - d * floor(a / d)`.
Expr asRemainders(const Expr &value);

} // namespace scevd
