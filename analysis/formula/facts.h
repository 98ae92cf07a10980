#pragma once

#include "analysis/formula/expr.h"

namespace scevd {

/// Inequalities known to hold, and what follows from them.
///
/// Every search has a fixed number of steps, so it may fail to prove what is true, but it gives
/// the same result each time and never proves what is false.
class Facts {
public:
  /// Records `value >= 0`.
  void add(const Expr &value);
  void addNonZero(const Expr &value);
  [[nodiscard]] Facts with(const Expr &value) const;

  /// Whether the facts were seen to rule each other out. Anything follows from such facts.
  [[nodiscard]] bool contradictory() const { return contradictory_; }

  /// Whether `value >= 0`.
  [[nodiscard]] bool proves(const Expr &value) const;
  /// Whether `value < 0`.
  [[nodiscard]] bool refutes(const Expr &value) const { return proves(-value - 1); }
  [[nodiscard]] bool provesNonZero(const Expr &value) const;

  [[nodiscard]] Int least(const Expr &value) const;
  [[nodiscard]] Int greatest(const Expr &value) const { return -least(-value); }

  /// A number that divides every value of the expression; 0 if that value is always 0.
  [[nodiscard]] Int divisorOf(const Expr &value) const;

  /// An expression that is equal wherever the facts hold, without the `min`, `max` and `mod`
  /// that they decide.
  [[nodiscard]] Expr simplify(const Expr &value) const;
  /// `mod(value, modulus)`, simplified.
  [[nodiscard]] Expr remainder(const Expr &value, const Expr &modulus) const;
  /// What is left of `value` in a machine integer.
  [[nodiscard]] Expr wrapped(const Expr &value, unsigned bits, Sign sign) const;

private:
  struct Multiple {
    Expr value;
    Int divisor;
  };

  [[nodiscard]] std::optional<Multiple> asMultiple(const Expr &fact) const;
  void addPart(const Expr &part);
  [[nodiscard]] Expr simplifyExtremum(Op op, std::vector<Expr> args) const;
  [[nodiscard]] std::optional<Expr> withinOnePeriod(const Expr &value, const Int &modulus) const;

  std::vector<Expr> nonNegative_;
  std::vector<Expr> nonZero_;
  bool contradictory_ = false;
};

} // namespace scevd
