#pragma once

#include "analysis/formula/facts.h"

namespace scevd {

/// The expression with a value wherever the facts hold. An argument that they do not keep within
/// the domain of its operation is clamped, as in `mod(k, max(m, 1))`. That changes no value that
/// the expression had, and is how its range was worked out.
Expr withValueEverywhere(const Expr &value, const Facts &facts);

} // namespace scevd
