#pragma once

// Bounds an expression by putting bounds in place of some of its symbols.

#include "analysis/formula/facts.h"

#include <functional>

namespace scevd {

enum class Side : std::int8_t { Below = -1, Above = 1 };

constexpr Side opposite(Side side) { return side == Side::Above ? Side::Below : Side::Above; }

/// Whether a number is too small to come from the range of a 32- or 64-bit type.
bool isTelling(const Int &number);

/// Whether it is never negative. It also sees that of `m * (m - 1) / 2`, for a whole m >= 0.
bool isNonNegative(const Expr &value);

struct Elimination {
  /// What holds of all the symbols.
  const Facts &facts;
  /// Whether a symbol may stay.
  std::function<bool(const Atom &)> stays;
  /// A bound for one that may not, in symbols that may.
  std::function<std::optional<Expr>(const Atom &, Side)> boundOfSymbol;

  /// In symbols that stay. Nothing if that would say no more than the range of a type.
  [[nodiscard]] std::optional<Expr> bound(const Expr &value, Side side) const;

private:
  [[nodiscard]] std::optional<Expr> ofAtom(const AtomPtr &atom, Side side) const;
  [[nodiscard]] std::optional<Expr> ofOperation(const Atom &atom, Side side) const;
  [[nodiscard]] std::optional<Expr> ofDivision(const Atom &atom, Side side) const;
  [[nodiscard]] std::optional<Expr> mostOfRemainder(const Atom &atom) const;
};

} // namespace scevd
