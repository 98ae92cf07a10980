#include "analysis/formula/inequality.h"

namespace scevd {
namespace {

/// For an integer r and k > 0: `floor(a / k) + r >= 0` is `a + k r >= 0`, and
/// `r - floor(a / k) >= 0` is `k r + k - 1 - a >= 0`. A ceiling is the floor of `a + k - 1`.
std::optional<Expr> withoutDivision(const Term &term, const Expr &rest) {
  const Atom &atom = *term.atom;
  if ((atom.op != Op::Floor && atom.op != Op::Ceil) || !atom.args[1].isConstant() ||
      abs(term.factor) != 1)
    return std::nullopt;
  const Expr &divisor = atom.args[1];
  const Expr dividend = atom.op == Op::Ceil ? atom.args[0] + divisor - 1 : atom.args[0];
  return term.factor > 0 ? dividend + divisor * rest : divisor * rest + divisor - 1 - dividend;
}

void split(const Expr &whole, std::vector<Expr> &parts) {
  constexpr std::size_t mostParts = 8;
  if (whole.least() >= 0)
    return;
  const Expr value = whole.isConstant() ? whole : whole.dividedBy(whole.commonFactor());
  for (const Term &term : value.terms()) {
    const Expr rest = value - Expr(term.atom) * term.factor;
    if (term.atom->op == (term.factor > 0 ? Op::Min : Op::Max) && parts.size() < mostParts) {
      for (const Expr &arg : term.atom->args)
        split(rest + arg * term.factor, parts);
      return;
    }
    if (const std::optional<Expr> plain = withoutDivision(term, rest); plain && rest.isConstant()) {
      split(*plain, parts);
      return;
    }
  }
  parts.push_back(value);
}

} // namespace

std::vector<Expr> splitInequality(const Expr &value) {
  std::vector<Expr> parts;
  split(value, parts);
  return parts;
}

} // namespace scevd
