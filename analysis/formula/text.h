#pragma once

#include "analysis/formula/expr.h"

namespace scevd {

/// Whether every symbol has a name.
bool isShowable(const Expr &value);

/// The expression for users, if it can be shown.
std::optional<Formula> toFormula(const Expr &value);

/// `value >= 0` as people write it: `n ≤ 255`, `lo < hi`, `mod(n, 2) = 0`.
std::string inequalityText(const Expr &value);
/// The same for a sentence, where the last example reads "n is a multiple of 2".
std::string inequalityInWords(const Expr &value);

} // namespace scevd
