// Interval arithmetic for each operation.

#include "analysis/formula/expr.h"

#include <llvm/ADT/STLExtras.h>

namespace scevd {
namespace {

/// The range of an operation that is monotonic in each argument: it peaks at a corner.
template <class Operation> Interval corners(const Interval &a, const Interval &b, Operation op) {
  const auto [lo, hi] =
      std::minmax({op(a.lo, b.lo), op(a.lo, b.hi), op(a.hi, b.lo), op(a.hi, b.hi)});
  return {lo, hi};
}

Interval atLeast(const Interval &range, std::int64_t least) {
  return {std::max(range.lo, Int(least)), std::max(range.hi, Int(least))};
}

Int ceilLog(const Int &value, const Int &base) {
  return Int(value <= 1 ? 0 : floorLog(value - 1, base) + 1);
}

/// Newton's method, which falls to the root from above.
Int floorSqrt(const Int &value) {
  Int root = value;
  while (root * root > value)
    root = (root + value / root) / 2;
  return root;
}

Interval combine(Op op, const Interval &a, const Interval &b) {
  switch (op) {
  case Op::Min:
    return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
  case Op::Max:
    return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
  case Op::Floor:
  case Op::Quotient:
    return corners(a, atLeast(b, 1), [](const Int &x, const Int &y) { return floorDiv(x, y); });
  case Op::Ceil:
    return corners(a, atLeast(b, 1), [](const Int &x, const Int &y) { return ceilDiv(x, y); });
  case Op::Trunc:
    return corners(a, atLeast(b, 1), [](const Int &x, const Int &y) { return x / y; });
  case Op::Mod: {
    const Int greatest = atLeast(b, 1).hi - 1;
    return {Int(0), a.lo >= 0 ? std::min(a.hi, greatest) : greatest};
  }
  case Op::Product:
    return corners(a, b, [](const Int &x, const Int &y) { return x * y; });
  case Op::Log:
    return {ceilLog(a.lo, atLeast(b, 2).hi), ceilLog(a.hi, atLeast(b, 2).lo)};
  case Op::Symbol:
  case Op::Sqrt:
  case Op::Popcount:
    break;
  }
  llvm_unreachable("it does not take two arguments");
}

Interval rangeOfPopcount(const Interval &a) {
  if (a.lo == a.hi) {
    const Int bits(toBits(a.hi, floorLog(a.hi, Int(2)) + 1).popcount());
    return {bits, bits};
  }
  return {Int(a.lo > 0 ? 1 : 0), Int(floorLog(a.hi + 1, Int(2)))};
}

} // namespace

Interval rangeOf(Op op, const std::vector<Interval> &args) {
  Interval range = args.front();
  if (op == Op::Sqrt)
    return {floorSqrt(atLeast(range, 0).lo), floorSqrt(atLeast(range, 0).hi)};
  if (op == Op::Popcount)
    return rangeOfPopcount(atLeast(range, 0));
  for (const Interval &arg : llvm::drop_begin(args))
    range = combine(op, range, arg);
  return range;
}

} // namespace scevd
