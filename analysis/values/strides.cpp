#include "analysis/formula/polynomial.h"
#include "analysis/values/values.h"

namespace scevd {
namespace {

/// A mask or a remainder wraps by design, unlike an `int` or a wider type.
bool wrapsByDesign(const Expr &value, Lifter &lifter) {
  bool found = false;
  (void)value.replace([&](const Atom &atom) -> std::optional<Expr> {
    found = found || (atom.op == Op::Mod && atom.args[0].mentions(lifter.trip()) &&
                      !(atom.args[1].isConstant() && atom.args[1].offset() > UINT32_MAX));
    return std::nullopt;
  });
  return found;
}

} // namespace

// Where the address is on a loop's first trip is a value of the loop around that one.
std::vector<std::optional<Expr>> stridesOf(FunctionModel &function, const llvm::Loop &innermost,
                                           llvm::Value &address) {
  std::vector<std::optional<Expr>> strides;
  std::optional<Derived> closed = function.of(innermost).onTrip(address, Sign::Unsigned);
  for (const llvm::Loop *loop = &innermost; loop != nullptr; loop = loop->getParentLoop()) {
    Lifter &lifter = function.of(*loop).lifter();
    Premises unused;
    const std::optional<Expr> straight = closed && !wrapsByDesign(closed->value, lifter)
                                             ? withoutWraps(closed->value, lifter, address, unused)
                                             : std::nullopt;
    const std::optional<Line> line = straight ? asLine(*straight, lifter.trip()) : std::nullopt;
    strides.push_back(line ? std::optional(line->step) : std::nullopt);
    closed.reset();
    if (const llvm::Loop *outer = loop->getParentLoop(); line && outer != nullptr)
      if (const std::optional<Derived> first = function.of(*outer).translate({line->start}, lifter))
        closed = function.of(*outer).recurrences().closedForm(*first);
  }
  return strides;
}

} // namespace scevd
