#pragma once

#include "analysis/bounds/lift/lifter.h"

namespace scevd {

/// The values of one loop as functions of the trip number.
class Recurrences {
public:
  Recurrences(Lifter &lifter, const llvm::Loop &loop) : lifter_(lifter), loop_(loop) {}

  /// A phi's value on entry, and on the next trip in terms of this one's state.
  Expr startOf(const Meaning &state, Premises &premises);
  Expr nextOf(const Meaning &state, Premises &premises);

  /// The expression with the trip in place of the loop's state, if it has such a closed form.
  /// The result holds on a trip if its premises have held on every trip up to that one.
  std::optional<Derived> closedForm(const Derived &value);
  std::optional<Derived> closedForm(llvm::Value &value, Sign sign);

private:
  std::optional<Expr> substitute(const Expr &value, Premises &premises);
  const std::optional<Derived> &solve(const Meaning &symbol);
  std::optional<Derived> byIncrement(const Meaning &state);
  std::optional<Derived> byOtherSign(const Meaning &state);
  std::optional<Derived> byScalarEvolution(const Meaning &symbol);
  std::optional<Expr> accumulate(const Expr &increment, const Expr &modulus, Premises &premises);

  Lifter &lifter_;
  const llvm::Loop &loop_;
  std::map<const Meaning *, std::optional<Derived>> solved_;
};

/// The expression with each wrap that depends on the trip taken out, and a condition in its place
/// that the wrap does not happen. Fails unless what wraps moves in a straight line.
std::optional<Expr> withoutWraps(const Expr &value, Lifter &lifter, const llvm::Value &subject,
                                 Premises &premises);

} // namespace scevd
