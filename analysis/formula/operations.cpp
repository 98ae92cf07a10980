#include "analysis/formula/operations.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

/// The arguments of a min or max, with those of nested ones: `max(max(a, b) + 1, c)` has three.
std::vector<Expr> flattened(Op op, const std::vector<Expr> &args) {
  std::vector<Expr> flat;
  for (const Expr &arg : args) {
    const bool nested =
        arg.terms().size() == 1 && arg.terms()[0].atom->op == op && arg.terms()[0].factor > 0;
    if (!nested) {
      flat.push_back(arg);
      continue;
    }
    for (const Expr &inner : arg.terms()[0].atom->args)
      flat.push_back(inner * arg.terms()[0].factor + arg.offset());
  }
  return flat;
}

/// Under `max(…, m)`, `c * trunc(a / k) + d` with c > 0 and d <= m may round down instead: the
/// two differ only for a < 0, where both are at most d.
Expr roundedDownUnder(const Expr &arg, const Int &least) {
  if (arg.terms().size() != 1 || arg.offset() > least)
    return arg;
  const auto &[factor, atom] = arg.terms()[0];
  if (atom->op != Op::Trunc || factor < 0)
    return arg;
  return apply(Op::Floor, atom->args) * factor + arg.offset();
}

Expr extremum(Op op, const std::vector<Expr> &args) {
  std::vector<Expr> flat = flattened(op, args);
  const auto order = [](const Expr &a, const Expr &b) { return compare(a, b) < 0; };
  llvm::sort(flat, order);
  if (op == Op::Max && flat.back().isConstant())
    for (Expr &arg : flat)
      arg = roundedDownUnder(arg, flat.back().offset());

  const auto beats = [op](const Expr &a, const Expr &b) {
    return (op == Op::Max ? a - b : b - a).least() >= 0;
  };
  std::vector<Expr> kept;
  for (const Expr &arg : flat) {
    if (llvm::any_of(kept, [&](const Expr &other) { return beats(other, arg); }))
      continue;
    llvm::erase_if(kept, [&](const Expr &other) { return beats(arg, other); });
    kept.push_back(arg);
  }
  llvm::sort(kept, order);
  return kept.size() == 1 ? kept.front() : makeAtom(op, std::move(kept));
}

Expr divisionByConstant(Op op, const Expr &dividend, const Int &divisor) {
  // A factor that the divisor shares with every term cancels; the offset rounds as the whole.
  const Int common = gcd(dividend.commonFactor(), divisor);
  const bool cancels = (op != Op::Trunc && op != Op::Quotient) || dividend.offset() % common == 0;
  if (common > 1 && cancels) {
    const Expr rounded = op == Op::Ceil ? dividend + (common - 1) : dividend;
    return apply(op, {rounded.dividedBy(common), divisor / common});
  }
  const Atom *inner = dividend.soleAtom();
  if (inner != nullptr && inner->op == op && inner->args[1].isConstant())
    return apply(op, {inner->args[0], inner->args[1] * divisor});
  return makeAtom(op, {dividend, divisor});
}

Expr division(Op op, const Expr &dividend, const Expr &divisor) {
  if (divisor.is(1) || dividend.is(0))
    return dividend;
  if (op == Op::Trunc && dividend.least() >= 0)
    op = Op::Floor;
  const Interval range = rangeOf(op, {dividend.range(), divisor.range()});
  if (range.lo == range.hi)
    return range.lo;
  if (divisor.isConstant() && divisor.offset() > 0)
    return divisionByConstant(op, dividend, divisor.offset());
  return makeAtom(op, {dividend, divisor});
}

/// The remainder, if the value stays between two neighbouring multiples of the modulus.
std::optional<Expr> withinOnePeriod(const Expr &value, const Int &modulus) {
  const Interval range = value.range();
  const Int period = floorDiv(range.lo, modulus);
  if (period != floorDiv(range.hi, modulus))
    return std::nullopt;
  return value - period * modulus;
}

Expr remainder(const Expr &value, const Expr &modulus) {
  if (!modulus.isConstant() || modulus.offset() < 1) {
    const Expr reduced = reducedModulo(value, modulus);
    return reduced.is(0) ? reduced : makeAtom(Op::Mod, {reduced, modulus});
  }
  if (std::optional<Expr> plain = withinOnePeriod(value, modulus.offset()))
    return *plain;
  const Expr reduced = reducedModulo(value, modulus);
  if (std::optional<Expr> plain = withinOnePeriod(reduced, modulus.offset()))
    return *plain;
  if (knownDivisor(reduced) % modulus.offset() == 0)
    return 0;
  return makeAtom(Op::Mod, {reduced, modulus});
}

bool divides(const Expr &divisor, const Expr &value) {
  if (divisor.isConstant() && value.isConstant() && divisor.offset() > 0)
    return value.offset() % divisor.offset() == 0;
  return divisor == value;
}

Expr withoutWraps(const Expr &value, const Expr &modulus) {
  Expr sum = value.offset();
  for (const auto &[factor, atom] : value.terms()) {
    Expr part(atom);
    if (atom->op == Op::Mod &&
        (divides(modulus, atom->args[1]) || divides(modulus, atom->args[1] * factor))) {
      part = withoutWraps(atom->args[0], modulus);
    } else if (atom->op == Op::Product) {
      part = 1;
      for (const Expr &arg : atom->args)
        part = part * withoutWraps(arg, modulus);
    }
    sum = sum + part * factor;
  }
  return sum;
}

} // namespace

Expr reducedModulo(const Expr &value, const Expr &modulus) {
  Expr plain = withoutWraps(value, modulus);
  if (!modulus.isConstant() || modulus.offset() < 1)
    return plain;
  const auto nearZero = [&m = modulus.offset()](const Int &number) {
    const Int rest = mod(number, m);
    return rest * 2 > m ? rest - m : rest;
  };
  Expr reduced = nearZero(plain.offset());
  for (const Term &term : plain.terms())
    reduced = reduced + Expr(term.atom) * nearZero(term.factor);
  return reduced;
}

Int knownDivisor(const Expr &value) {
  Int common = abs(value.offset());
  for (const auto &[factor, atom] : value.terms()) {
    Int ofAtom(1);
    if (atom->op == Op::Min || atom->op == Op::Max || atom->op == Op::Mod) {
      ofAtom = 0;
      for (const Expr &arg : atom->args)
        ofAtom = gcd(ofAtom, knownDivisor(arg));
    }
    common = gcd(common, abs(factor) * ofAtom);
  }
  return common;
}

Expr apply(Op op, std::vector<Expr> args) {
  switch (op) {
  case Op::Product: {
    Expr product = 1;
    for (const Expr &arg : args)
      product = product * arg;
    return product;
  }
  case Op::Min:
  case Op::Max:
    return extremum(op, args);
  case Op::Floor:
  case Op::Ceil:
  case Op::Trunc:
  case Op::Quotient:
    return division(op, args[0], args[1]);
  case Op::Mod:
    return remainder(args[0], args[1]);
  case Op::Log:
  case Op::Sqrt:
  case Op::Popcount: {
    const Expr atom = makeAtom(op, std::move(args));
    return atom.range().lo == atom.range().hi ? atom.least() : atom;
  }
  case Op::Symbol:
    break;
  }
  llvm_unreachable("a symbol has no arguments");
}

} // namespace scevd
