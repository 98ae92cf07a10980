#pragma once

#include "analysis/formula/expr.h"

namespace scevd {

/// `(coefficients[0] + coefficients[1] x + …) / denominator`, a whole number for each whole x.
struct Polynomial {
  std::vector<Expr> coefficients;
  Int denominator{1};

  [[nodiscard]] std::size_t degree() const { return coefficients.size() - 1; }
};

/// The expression as a polynomial in the atom `x`, if x stands in sums, products and exact
/// quotients only.
std::optional<Polynomial> asPolynomial(const Expr &value, const Expr &x);

/// `start + step * x`.
struct Line {
  Expr start;
  Expr step;
};
std::optional<Line> asLine(const Expr &value, const Expr &x);

/// The sum of a polynomial over x = 0 … count - 1, for count >= 0.
std::optional<Expr> sumOver(const Expr &value, const Expr &x, const Expr &count);

/// An equal expression in which exact quotients are added up to one.
Expr overOneDenominator(const Expr &value);

/// n choose k.
Expr binomial(const Expr &n, unsigned k);

} // namespace scevd
