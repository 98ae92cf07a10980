#pragma once

#include "analysis/formula/integer.h"
#include "analysis/model/formula.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>
#include <vector>

namespace scevd {

/// An integer that a formula depends on. One with an empty name cannot be shown.
struct Symbol {
  /// Tells it from the other symbols of the same expression, and orders it among them.
  unsigned id = 0;
  Variable variable;
  Interval range;
};

/// The divisor of Floor, Ceil, Trunc, Quotient and Mod is positive wherever the value matters.
enum class Op : std::uint8_t {
  Symbol,
  Product,
  Min,
  Max,
  Floor,
  Ceil,
  /// Division that rounds toward zero.
  Trunc,
  /// Division that is known to leave no remainder.
  Quotient,
  /// Never negative.
  Mod,
  /// `ceil(log(a, base))`, for a >= 1 and base >= 2.
  Log,
  /// `floor(sqrt(a))`, for a >= 0.
  Sqrt,
  /// For a >= 0.
  Popcount,
};

struct Atom;
/// Its count is not atomic, so formulas stay in one thread.
using AtomPtr = llvm::IntrusiveRefCntPtr<const Atom>;

struct Term {
  Int factor;
  AtomPtr atom;
};

/// An expression over unbounded integers: a constant plus multiples of atoms. Products are
/// multiplied out and terms are sorted, so equal polynomials compare equal.
class Expr {
public:
  Expr() = default;
  Expr(std::int64_t value) : offset_(value) {} // NOLINT(google-explicit-constructor)
  Expr(const Int &value) : offset_(value) {}   // NOLINT(google-explicit-constructor)
  explicit Expr(AtomPtr atom);
  explicit Expr(Symbol symbol);

  [[nodiscard]] const Int &offset() const { return offset_; }
  [[nodiscard]] llvm::ArrayRef<Term> terms() const { return terms_; }
  [[nodiscard]] bool isConstant() const { return terms_.empty(); }
  [[nodiscard]] bool is(std::int64_t value) const { return isConstant() && offset_ == value; }
  /// The atom, if the expression is just that.
  [[nodiscard]] const Atom *soleAtom() const;
  [[nodiscard]] bool differsByConstant(const Expr &other) const;
  [[nodiscard]] Int factorOf(const Atom &atom) const;
  /// The greatest common divisor of the terms' factors; 0 for a constant.
  [[nodiscard]] Int commonFactor() const;
  /// Divides every factor, which must leave no remainder. The offset is rounded down.
  [[nodiscard]] Expr dividedBy(const Int &divisor) const;

  /// What the symbols' own ranges allow.
  [[nodiscard]] Interval range() const { return {end(false), end(true)}; }
  [[nodiscard]] Int least() const { return end(false); }
  /// About how many names and numbers its text has.
  [[nodiscard]] unsigned size() const;

  /// Whether `test` holds for an atom at any depth.
  [[nodiscard]] bool any(llvm::function_ref<bool(const Atom &)> test) const;
  [[nodiscard]] bool mentions(const Expr &atom) const;
  [[nodiscard]] bool mentions(Op op) const;

  /// Rebuilds the expression with each top-level atom replaced.
  [[nodiscard]] Expr mapAtoms(llvm::function_ref<Expr(const AtomPtr &)> map) const;
  /// Replaces atoms at any depth, outermost first. Replacements are not searched again.
  [[nodiscard]] Expr replace(llvm::function_ref<std::optional<Expr>(const Atom &)> with) const;
  [[nodiscard]] Expr replace(const Expr &atom, const Expr &with) const;

  friend Expr operator+(const Expr &left, const Expr &right) { return left.plus(Int(1), right); }
  friend Expr operator*(const Expr &left, const Expr &right);
  friend Expr operator-(const Expr &value) { return value.scaled(Int(-1)); }
  friend Expr operator-(const Expr &left, const Expr &right) { return left.plus(Int(-1), right); }
  friend bool operator==(const Expr &left, const Expr &right);

private:
  [[nodiscard]] Int end(bool upper) const;
  [[nodiscard]] Expr scaled(const Int &factor) const;
  /// `*this + times * other`, for `times` other than 0.
  [[nodiscard]] Expr plus(const Int &times, const Expr &other) const;

  Int offset_;
  llvm::SmallVector<Term, 2> terms_;
};

struct Atom : llvm::RefCountedBase<Atom> {
  Op op = Op::Symbol;
  std::vector<Expr> args;
  std::unique_ptr<const Symbol> symbol;
  Interval range;
  unsigned size = 1;
  /// See shapeOf(). It is 0 until that needs it.
  mutable std::size_t hash = 0;
};

/// A total order: negative, zero or positive.
int compare(const Atom &left, const Atom &right);
int compare(const Expr &left, const Expr &right);

/// A hash that leaves out which symbols it has, but not their ranges.
llvm::hash_code shapeOf(const Expr &value);

struct ExprOrder {
  bool operator()(const Expr &left, const Expr &right) const { return compare(left, right) < 0; }
};

/// The values of `op` over arguments in the given ranges.
Interval rangeOf(Op op, const std::vector<Interval> &args);

/// The atom as given, without folding. Prefer the functions of operations.h.
Expr makeAtom(Op op, std::vector<Expr> args);

} // namespace scevd
