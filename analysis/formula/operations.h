#pragma once

// The operations on expressions. Each folds what it can without facts; Facts::simplify does more.

#include "analysis/formula/expr.h"

namespace scevd {

Expr apply(Op op, std::vector<Expr> args);

template <class Map> auto mapped(const std::vector<Expr> &args, Map map) {
  std::vector<decltype(map(args.front()))> results;
  results.reserve(args.size());
  for (const Expr &arg : args)
    results.push_back(map(arg));
  return results;
}

inline Expr minOf(const Expr &a, const Expr &b) { return apply(Op::Min, {a, b}); }
inline Expr maxOf(const Expr &a, const Expr &b) { return apply(Op::Max, {a, b}); }
inline Expr floorOf(const Expr &a, const Expr &divisor) { return apply(Op::Floor, {a, divisor}); }
inline Expr ceilOf(const Expr &a, const Expr &divisor) { return apply(Op::Ceil, {a, divisor}); }
inline Expr modOf(const Expr &a, const Expr &modulus) { return apply(Op::Mod, {a, modulus}); }
inline Expr logOf(const Expr &a, const Expr &base) { return apply(Op::Log, {a, base}); }
inline Expr quotientOf(const Expr &a, const Expr &by) { return apply(Op::Quotient, {a, by}); }

/// A simplest expression with the same remainder: inner wraps are dropped, and factors are
/// brought close to zero.
Expr reducedModulo(const Expr &value, const Expr &modulus);

/// A number that divides every value of the expression; 0 if that value is always 0.
Int knownDivisor(const Expr &value);

} // namespace scevd
