// What the facts say of divisibility.

#include "analysis/formula/facts.h"
#include "analysis/formula/operations.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {

/// A remainder of 0 is `-mod(a, m) >= 0`, or `a - m * trunc(a / m)` bounded on both sides.
std::optional<Facts::Multiple> Facts::asMultiple(const Expr &fact) const {
  for (const auto &[factor, atom] : fact.terms()) {
    if ((atom->op != Op::Mod && atom->op != Op::Trunc) || !atom->args[1].isConstant() ||
        atom->args[1].offset() < 2)
      continue;
    const Expr &value = atom->args[0];
    const Int &divisor = atom->args[1].offset();
    const Expr rest = value - Expr(atom) * divisor;
    if (atom->op == Op::Mod
            ? fact == -Expr(atom)
            : (fact == rest || fact == -rest) && llvm::is_contained(nonNegative_, -fact))
      return Multiple{value, divisor};
  }
  return std::nullopt;
}

// If m divides `t + rest`, then t is `m q - rest` for some whole q. In terms of q, the divisor
// shows.
Int Facts::divisorOf(const Expr &value) const {
  const auto plainDivisorOf = [](const Expr &each) { return std::max(knownDivisor(each), Int(1)); };
  Int divisor = plainDivisorOf(value);
  for (const Expr &fact : nonNegative_) {
    const std::optional<Multiple> known = asMultiple(fact);
    if (!known)
      continue;
    const Interval range = known->value.range();
    const Expr quotient(
        Symbol{std::numeric_limits<unsigned>::max(),
               {},
               {floorDiv(range.lo, known->divisor), floorDiv(range.hi, known->divisor)}});
    for (const auto &[factor, atom] : known->value.terms())
      if (const Expr rest = known->value - Expr(atom) * factor; abs(factor) == 1)
        divisor = lcm(divisor, plainDivisorOf(value.replace(
                                   Expr(atom), (quotient * known->divisor - rest) * factor)));
  }
  return divisor;
}

} // namespace scevd
