// A value that loses its lowest set bit on each trip, while it is not 0: `x &= x - 1`.
//
// Each trip clears one bit and sets none, so the test passes popcount(x) times. A positive value
// stays so until it is 0, so `x > 0` is the same test, but for passing no negative start.
//
// Adding that bit instead, as a Fenwick tree does, at least doubles it. From x >= 1 it is 2^k or
// more on trip k, so `x <= n` passes at most ceil(log(n + 1, 2)) times, if 2 n fits the type.

#include "analysis/bounds/rules/gap_rules.h"
#include "analysis/formula/operations.h"

#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using namespace llvm::PatternMatch;

/// Matches through the casts of C's arithmetic. None goes below `bits`, so each keeps the low bits,
/// and those of the results here depend on no others.
class Bits {
public:
  explicit Bits(llvm::PHINode &value)
      : value_(value), bits_(value.getType()->getIntegerBitWidth()) {}

  bool isWithoutLowest(llvm::Value *next) const {
    const auto is = [&](llvm::Value *other) { return bare(other) == &value_; };
    llvm::Value *a = nullptr;
    llvm::Value *b = nullptr;
    next = bare(next);
    if (match(next, m_Sub(m_Value(a), m_Value(b))))
      return is(a) && isLowest(b);
    if (match(next, m_Xor(m_Value(a), m_Value(b))))
      return (is(a) && isLowest(b)) || (is(b) && isLowest(a));
    return match(next, m_And(m_Value(a), m_Value(b))) &&
           ((is(a) && isMask(b)) || (is(b) && isMask(a)));
  }

  bool isPlusLowest(llvm::Value *next) const {
    llvm::Value *lowest = nullptr;
    return match(next, m_c_Add(m_Specific(&value_), m_Value(lowest))) && isLowest(lowest);
  }

private:
  llvm::Value *bare(llvm::Value *value) const {
    llvm::Value *inner = nullptr;
    while (match(value, m_CombineOr(m_ZExtOrSExt(m_Value(inner)), m_Trunc(m_Value(inner)))) &&
           inner->getType()->getScalarSizeInBits() >= bits_ &&
           value->getType()->getScalarSizeInBits() >= bits_)
      value = inner;
    return value;
  }

  bool isOne(llvm::Value *value, auto pattern, llvm::Value *&part) const {
    return match(bare(value), pattern) && bare(part) == &value_;
  }

  /// `x - 1` or `~lowest`.
  bool isMask(llvm::Value *mask) const {
    llvm::Value *part = nullptr;
    return isOne(mask, m_Add(m_Value(part), m_AllOnes()), part) ||
           isOne(mask, m_Sub(m_Value(part), m_One()), part) ||
           (match(bare(mask), m_Not(m_Value(part))) && isLowest(part));
  }

  /// `x & -x` or `1 << ctz(x)`.
  bool isLowest(llvm::Value *bit) const {
    llvm::Value *a = nullptr;
    llvm::Value *b = nullptr;
    llvm::Value *part = nullptr;
    if (match(bare(bit), m_And(m_Value(a), m_Value(b))))
      return (bare(a) == &value_ && isOne(b, m_Neg(m_Value(part)), part)) ||
             (bare(b) == &value_ && isOne(a, m_Neg(m_Value(part)), part));
    if (!match(bare(bit), m_Shl(m_One(), m_Value(a))))
      return false;
    while (match(a, m_CombineOr(m_ZExtOrSExt(m_Value(b)), m_Trunc(m_Value(b)))) &&
           b->getType()->getScalarSizeInBits() >= 8)
      a = b;
    return match(a, m_Intrinsic<llvm::Intrinsic::cttz>(m_Value(part))) && bare(part) == &value_;
  }

  llvm::PHINode &value_;
  unsigned bits_;
};

} // namespace

std::optional<Limit> limitByLowestBit(const TestFacts &test, const Motion &motion) {
  const Meaning &x = *motion.states.front();
  auto &phi = llvm::cast<llvm::PHINode>(*x.value);
  if (!phi.getType()->isIntegerTy())
    return std::nullopt;
  llvm::Value *next = phi.getIncomingValueForBlock(test.loop.getLoopLatch());
  if (const Expr most = motion.gap.room + x.symbol;
      test.lifter.isFixed(most) && !motion.gap.isOfNext && Bits(phi).isPlusLowest(next)) {
    Premises premises = motion.premises;
    premises.add({Premise::Kind::Condition, &phi, motion.starts.front() - 1, "does not grow"});
    if (x.sign == Sign::Unsigned || !llvm::cast<llvm::Instruction>(next)->hasNoSignedWrap())
      premises.add(
          {Premise::Kind::Condition, &phi, x.symbol.range().hi - most * 2, "wraps around"});
    return Limit{Limit::Kind::AtMost, logOf(maxOf(most + 1, 1), 2), premises};
  }
  if (motion.gap.room != x.symbol - 1 || !Bits(phi).isWithoutLowest(next))
    return std::nullopt;
  if (motion.gap.isOfNext && x.sign == Sign::Signed)
    return std::nullopt;
  const Expr bits = apply(Op::Popcount, {maxOf(motion.starts.front(), 0)});
  return Limit{kindFor(motion.gap), motion.gap.isOfNext ? maxOf(bits - 1, 0) : bits,
               motion.premises};
}

} // namespace scevd
