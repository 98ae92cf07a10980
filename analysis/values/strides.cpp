#include "analysis/formula/polynomial.h"
#include "analysis/values/values.h"

namespace scevd {

// Where the address is on a loop's first trip is a value of the loop around that one.
std::vector<std::optional<Expr>> stridesOf(FunctionModel &function, const llvm::Loop &innermost,
                                           llvm::Value &address) {
  std::vector<std::optional<Expr>> strides;
  std::optional<Derived> closed = function.of(innermost).onTrip(address, Sign::Unsigned);
  for (const llvm::Loop *loop = &innermost; loop != nullptr; loop = loop->getParentLoop()) {
    Lifter &lifter = function.of(*loop).lifter();
    Premises unused;
    const std::optional<Expr> straight =
        closed ? withoutWraps(closed->value, lifter, address, unused) : std::nullopt;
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
