#include "analysis/formula/monotone.h"

#include "analysis/formula/operations.h"
#include "analysis/formula/polynomial.h"

namespace scevd {

bool isTelling(const Int &number) {
  constexpr unsigned tellingBits = 24;
  return abs(number) <= powerOfTwo(tellingBits);
}

// A polynomial is a sum of binomials of x, and their factors are its differences at 0.
bool isNonNegative(const Expr &value) {
  constexpr unsigned largest = 60;
  constexpr std::size_t highestDegree = 5;
  if (value.least() >= 0 || value.isConstant() || value.size() > largest)
    return value.least() >= 0;
  std::optional<Expr> x;
  (void)value.any([&](const Atom &atom) {
    if (atom.op != Op::Product && atom.op != Op::Quotient && atom.range.lo >= 0)
      x = Expr(AtomPtr(&atom));
    return x.has_value();
  });
  const std::optional<Polynomial> polynomial = x ? asPolynomial(value, *x) : std::nullopt;
  if (!polynomial || polynomial->degree() == 0 || polynomial->degree() > highestDegree)
    return false;
  std::vector<Expr> values;
  for (std::int64_t at = 0; std::cmp_less_equal(at, polynomial->degree()); ++at) {
    Expr sum;
    for (const Expr &coefficient : llvm::reverse(polynomial->coefficients))
      sum = sum * at + coefficient;
    values.push_back(sum);
  }
  for (; !values.empty(); values.pop_back()) {
    if (!isNonNegative(values.front()))
      return false;
    for (std::size_t at = 0; at + 1 < values.size(); ++at)
      values[at] = values[at + 1] - values[at];
  }
  return true;
}

std::optional<Expr> Elimination::bound(const Expr &value, Side side) const {
  Expr sum = value.offset();
  for (const auto &[factor, atom] : value.terms()) {
    const std::optional<Expr> end = ofAtom(atom, factor > 0 ? side : opposite(side));
    if (!end) {
      const Int extreme = side == Side::Above ? facts.greatest(value) : facts.least(value);
      return isTelling(extreme) ? std::optional<Expr>(extreme) : std::nullopt;
    }
    sum = sum + *end * factor;
  }
  return sum;
}

std::optional<Expr> Elimination::ofAtom(const AtomPtr &atom, Side side) const {
  Expr whole(atom);
  if (!whole.any([&](const Atom &each) { return each.symbol && !stays(each); }))
    return whole;
  if (atom->symbol)
    return boundOfSymbol(*atom, side);
  if (std::optional<Expr> end = ofOperation(*atom, side))
    return end;
  const Int extreme = side == Side::Above ? facts.greatest(whole) : facts.least(whole);
  return isTelling(extreme) ? std::optional<Expr>(extreme) : std::nullopt;
}

std::optional<Expr> Elimination::ofDivision(const Atom &atom, Side side) const {
  const Expr &divisor = atom.args[1];
  const bool isFixed = !divisor.any([&](const Atom &each) { return each.symbol && !stays(each); });
  const std::optional<Expr> end =
      isFixed || side == Side::Above ? bound(atom.args[0], side) : std::nullopt;
  if (!end || !isFixed)
    return end ? std::optional(maxOf(*end, 0)) : std::nullopt;
  const Op whole = side == Side::Above ? Op::Floor : Op::Ceil;
  return apply(atom.op == Op::Quotient ? whole : atom.op, {*end, divisor});
}

std::optional<Expr> Elimination::mostOfRemainder(const Atom &atom) const {
  if (std::optional<Expr> end = bound(atom.args[1] - 1, Side::Above);
      end && (!end->isConstant() || isTelling(end->offset())))
    return end;
  return facts.proves(atom.args[0]) ? bound(atom.args[0], Side::Above) : std::nullopt;
}

std::optional<Expr> Elimination::ofOperation(const Atom &atom, Side side) const {
  std::vector<Expr> args;
  switch (atom.op) {
  case Op::Min:
  case Op::Max:
    for (const Expr &arg : atom.args)
      if (const std::optional<Expr> end = bound(arg, side))
        args.push_back(*end);
      else if ((atom.op == Op::Max) == (side == Side::Above))
        return std::nullopt;
    return args.empty() ? std::nullopt : std::optional(apply(atom.op, args));
  case Op::Product:
    for (const Expr &arg : atom.args) {
      const std::optional<Expr> end = facts.proves(arg) ? bound(arg, side) : std::nullopt;
      if (!end)
        return std::nullopt;
      args.push_back(maxOf(*end, 0));
    }
    return apply(Op::Product, args);
  case Op::Floor:
  case Op::Ceil:
  case Op::Trunc:
  case Op::Quotient:
    return ofDivision(atom, side);
  case Op::Mod:
    return side == Side::Below ? 0 : mostOfRemainder(atom);
  case Op::Log:
  case Op::Sqrt: {
    const std::optional<Expr> end = bound(atom.args[0], side);
    if (!end || (atom.op == Op::Log && !atom.args[1].isConstant()))
      return std::nullopt;
    return atom.op == Op::Log ? logOf(maxOf(*end, 1), atom.args[1])
                              : apply(Op::Sqrt, {maxOf(*end, 0)});
  }
  case Op::Symbol:
  case Op::Popcount:
    break;
  }
  return std::nullopt;
}

} // namespace scevd
