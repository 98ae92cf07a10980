#include "analysis/formula/integer.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/Support/raw_ostream.h>

namespace scevd {

Int powerOfTwo(unsigned exponent) {
  return toInt(llvm::APInt::getOneBitSet(exponent + 1, exponent), Sign::Unsigned);
}

unsigned floorLog(const Int &value, const Int &base) {
  unsigned exponent = 0;
  for (Int power = base; power <= value; power *= base)
    ++exponent;
  return exponent;
}

Interval rangeOfType(unsigned bits, Sign sign) {
  if (sign == Sign::Unsigned)
    return {Int(0), toInt(llvm::APInt::getMaxValue(bits), sign)};
  return {toInt(llvm::APInt::getSignedMinValue(bits), sign),
          toInt(llvm::APInt::getSignedMaxValue(bits), sign)};
}

Interval toInterval(const llvm::ConstantRange &range, Sign sign) {
  if (range.isEmptySet())
    return rangeOfType(range.getBitWidth(), sign);
  if (sign == Sign::Signed)
    return {toInt(range.getSignedMin(), sign), toInt(range.getSignedMax(), sign)};
  return {toInt(range.getUnsignedMin(), sign), toInt(range.getUnsignedMax(), sign)};
}

Int toInt(const llvm::APInt &bits, Sign sign) {
  const llvm::APInt wide = sign == Sign::Signed ? bits : bits.zext(bits.getBitWidth() + 1);
  return Int(wide.sextOrTrunc(wide.getSignificantBits()));
}

llvm::APInt toBits(const Int &value, unsigned width) {
  return {width, decimal(mod(value, powerOfTwo(width))), 10};
}

std::string decimal(const Int &value) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  return text;
}

std::optional<Int> parseDecimal(std::string_view text) {
  llvm::StringRef digits(text);
  const bool negative = digits.consume_front("-");
  llvm::APInt magnitude;
  if (digits.getAsInteger(10, magnitude))
    return std::nullopt;
  const Int value = toInt(magnitude, Sign::Unsigned);
  return negative ? -value : value;
}

} // namespace scevd
