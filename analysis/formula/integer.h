#pragma once

#include <llvm/ADT/DynamicAPInt.h>

#include <optional>
#include <string>
#include <string_view>

namespace llvm {
class ConstantRange;
} // namespace llvm

namespace scevd {

/// An unbounded integer.
using Int = llvm::DynamicAPInt;

enum class Sign : std::uint8_t { Signed, Unsigned };

constexpr Sign opposite(Sign sign) { return sign == Sign::Signed ? Sign::Unsigned : Sign::Signed; }

/// The integers from `lo` to `hi`, both included.
struct Interval {
  Int lo;
  Int hi;

  [[nodiscard]] bool contains(const Int &value) const { return lo <= value && value <= hi; }
};

Int powerOfTwo(unsigned exponent);
/// The greatest k with base^k <= value, and 0 for a value under 1. Needs base >= 2.
unsigned floorLog(const Int &value, const Int &base);
Interval rangeOfType(unsigned bits, Sign sign);

Interval toInterval(const llvm::ConstantRange &range, Sign sign);
Int toInt(const llvm::APInt &bits, Sign sign);
/// The low `width` bits, in two's complement.
llvm::APInt toBits(const Int &value, unsigned width);

std::string decimal(const Int &value);
std::optional<Int> parseDecimal(std::string_view text);

} // namespace scevd
