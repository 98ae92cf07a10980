#include "analysis/formula/polynomial.h"

#include "analysis/formula/operations.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

constexpr std::size_t highestDegree = 6;

struct Fraction {
  Expr numerator;
  Int denominator{1};
};

/// Brings exact quotients by constants over one denominator.
Fraction asFraction(const Expr &value) {
  Fraction sum{value.offset()};
  for (const auto &[factor, atom] : value.terms()) {
    Fraction part{Expr(atom)};
    if (atom->op == Op::Quotient && atom->args[1].isConstant()) {
      part = asFraction(atom->args[0]);
      part.denominator *= atom->args[1].offset();
    } else if (atom->op == Op::Product) {
      part = {1};
      for (const Expr &arg : atom->args) {
        const Fraction next = asFraction(arg);
        part = {part.numerator * next.numerator, part.denominator * next.denominator};
      }
    }
    const Int common = lcm(sum.denominator, part.denominator);
    sum = {sum.numerator * (common / sum.denominator) +
               part.numerator * (factor * common / part.denominator),
           common};
  }
  return sum;
}

Expr fallingPower(const Expr &n, std::size_t factors) {
  Expr product = 1;
  for (std::size_t index = 0; index < factors; ++index)
    product = product * (n - static_cast<std::int64_t>(index));
  return product;
}

Int factorial(std::size_t n) { return fallingPower(static_cast<std::int64_t>(n), n).offset(); }

} // namespace

std::optional<Polynomial> asPolynomial(const Expr &value, const Expr &x) {
  if (!value.mentions(x))
    return Polynomial{{value}};
  const Fraction fraction = asFraction(value);
  Polynomial polynomial{{fraction.numerator.offset()}, fraction.denominator};
  for (const auto &[factor, atom] : fraction.numerator.terms()) {
    std::size_t power = 0;
    Expr coefficient = factor;
    for (const Expr &part : atom->op == Op::Product ? atom->args : std::vector{Expr(atom)}) {
      if (part == x)
        ++power;
      else
        coefficient = coefficient * part;
    }
    if (power > highestDegree || coefficient.mentions(x))
      return std::nullopt;
    if (power > polynomial.degree())
      polynomial.coefficients.resize(power + 1);
    polynomial.coefficients[power] = polynomial.coefficients[power] + coefficient;
  }
  return polynomial;
}

std::optional<Line> asLine(const Expr &value, const Expr &x) {
  std::optional<Polynomial> polynomial = asPolynomial(value, x);
  if (!polynomial || polynomial->degree() > 1)
    return std::nullopt;
  polynomial->coefficients.resize(2);
  return Line{quotientOf(polynomial->coefficients[0], polynomial->denominator),
              quotientOf(polynomial->coefficients[1], polynomial->denominator)};
}

// Newton: with d_j the j-th forward difference at 0, the sum is Σ d_j * (count choose j + 1).
std::optional<Expr> sumOver(const Expr &value, const Expr &x, const Expr &count) {
  const std::optional<Polynomial> polynomial = asPolynomial(value, x);
  if (!polynomial)
    return std::nullopt;
  const std::size_t points = polynomial->coefficients.size();
  std::vector<Expr> differences(points);
  for (std::size_t point = 0; point < points; ++point)
    for (const Expr &coefficient : llvm::reverse(polynomial->coefficients))
      differences[point] = differences[point] * static_cast<std::int64_t>(point) + coefficient;

  Expr sum;
  for (std::size_t order = 1; order <= points; ++order) {
    sum =
        sum + differences[0] * fallingPower(count, order) * (factorial(points) / factorial(order));
    for (std::size_t point = 0; point + order < points; ++point)
      differences[point] = differences[point + 1] - differences[point];
  }
  return quotientOf(sum, polynomial->denominator * factorial(points));
}

Expr overOneDenominator(const Expr &value) {
  const Fraction fraction = asFraction(value);
  return quotientOf(fraction.numerator, fraction.denominator);
}

Expr binomial(const Expr &n, unsigned k) { return quotientOf(fallingPower(n, k), factorial(k)); }

} // namespace scevd
