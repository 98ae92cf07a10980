#pragma once

#include "analysis/work/inputs.h"

namespace scevd {

/// How a value grows with its inputs: the products that no other one outgrows.
class Growth {
public:
  Growth(const Expr &value, const Inputs &inputs);

  /// `1`, `n * log(n)`, `rows * cols + n^2`, `2^n`.
  [[nodiscard]] std::string text() const;
  /// Logarithms aside. Nothing if it is exponential.
  [[nodiscard]] std::optional<double> degree() const;
  /// The degree, or for exponential growth more than any.
  [[nodiscard]] double rank() const;
  /// How many logarithms multiply the products of that degree.
  [[nodiscard]] unsigned logs() const;
  /// Whether it grows at least linearly with the symbol.
  [[nodiscard]] bool growsWith(const Expr &symbol) const;

private:
  /// Powers count halves, for square roots.
  struct Factor {
    unsigned halves = 0;
    unsigned logs = 0;
    bool isExponential = false;

    bool operator==(const Factor &) const = default;
  };
  /// By the factor's order in a formula, and its text.
  using Product = std::map<std::pair<unsigned, std::string>, Factor>;

  Growth() = default;
  static Growth of(const Atom &atom, const Inputs &inputs);
  static Growth ofSymbol(const Atom &atom, const Inputs &inputs);
  static Growth ofProduct(const Atom &atom, const Inputs &inputs);
  void add(const Product &product);
  /// Of a value that is this one's logarithm, or its square root.
  [[nodiscard]] Growth logarithm() const;
  [[nodiscard]] Growth root() const;

  std::vector<Product> products_{Product()};
};

} // namespace scevd
