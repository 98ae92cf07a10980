#include "analysis/program/pointers/places.h"

#include "analysis/ir/members.h"
#include "analysis/ir/tags.h"

#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

namespace scevd {
namespace {

using namespace llvm::PatternMatch;

/// Leaves out the offsets above `most`, but never the first.
Offsets upTo(Offsets offsets, std::int64_t most) {
  if (offsets.stride > 0 && offsets.last && *offsets.last > most)
    offsets.last = std::max(offsets.first, most - llvm::mod(most - offsets.first, offsets.stride));
  return offsets;
}

/// All in the array that are whole strides from these.
Offsets throughout(const Spot::Array &array, const Offsets &offsets) {
  const std::int64_t stride = std::max<std::int64_t>(offsets.stride, 1);
  const std::int64_t first = array.begin + llvm::mod(offsets.first - array.begin, stride);
  return upTo({first, array.end + stride, stride}, array.end);
}

/// Bytes are counted to get from a member to its struct, or to walk the whole of that.
bool mayLeave(const Spot::Array &array, const llvm::GEPOperator &step) {
  return step.getSourceElementType()->isIntegerTy(8) &&
         (!array.isOfBytes || match(step.getOperand(1), m_Neg(m_Value())));
}

} // namespace

bool Extent::overlaps(const Extent &other) const {
  const auto endsBefore = [](const Extent &one, const Extent &next) {
    return one.size && one.starts.last && next.starts.last &&
           *one.starts.last + *one.size <= next.starts.first;
  };
  if (endsBefore(*this, other) || endsBefore(other, *this))
    return false;
  const std::int64_t period = std::gcd(starts.stride, other.starts.stride);
  if (period == 0 || !size || !other.size)
    return true;
  const std::int64_t ahead = llvm::mod(other.starts.first - starts.first, period);
  return ahead < *size || period - ahead < *other.size;
}

Spot Spot::after(const llvm::GEPOperator &step, const llvm::DataLayout &layout,
                 llvm::Type *type) const {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&step);
  const bool isC =
      instruction != nullptr && instruction->getFunction()->hasFnAttribute(Label::Source);
  Spot moved{region, offsets.after(step, layout, isC ? type : nullptr), array};
  if (!isC || !step.isInBounds() || !offsets.last)
    return {region, moved.offsets};
  // A struct that the rest of the array cannot hold is the one around it, reached by a cast.
  if (array && asMember(step) != nullptr &&
      std::cmp_greater(layout.getTypeAllocSize(step.getSourceElementType()).getFixedValue(),
                       array->end - offsets.first))
    return {region, moved.offsets};
  if (asSubscript(step) != nullptr && staysInMember(step)) {
    const auto size =
        static_cast<std::int64_t>(layout.getTypeAllocSize(step.getSourceElementType()));
    moved.array = {offsets.first, *offsets.last + size,
                   step.getResultElementType()->isIntegerTy(8)};
  }
  if (!moved.array)
    return moved;
  if (!step.hasAllConstantIndices()) {
    if (mayLeave(*moved.array, step))
      return {region, moved.offsets};
    if (!moved.offsets.last)
      moved.offsets = throughout(*moved.array, moved.offsets);
  }
  if (!moved.offsets.last || moved.offsets.first < moved.array->begin ||
      moved.offsets.first > moved.array->end)
    return {region, moved.offsets};
  moved.offsets = upTo(moved.offsets, moved.array->end);
  return moved;
}

Spot Spot::joined(const Spot &other, unsigned changes) const {
  constexpr unsigned mostExact = 8;
  constexpr unsigned mostInArrays = 24;
  Spot both{region, offsets.joined(other.offsets)};
  if (array && other.array)
    both.array = {std::min(array->begin, other.array->begin),
                  std::max(array->end, other.array->end),
                  array->isOfBytes && other.array->isOfBytes};
  if (both == *this || changes < mostExact)
    return both;
  if (both.array && changes < mostInArrays)
    return {region, throughout(*both.array, both.offsets), both.array};
  const std::int64_t stride = std::max<std::int64_t>(both.offsets.stride, 1);
  return {region, {llvm::mod(both.offsets.first, stride), std::nullopt, stride}};
}

Extent Spot::ofElement(std::int64_t size) const {
  // A wider access than the steps may start at the last element, and go beyond it.
  return {array ? upTo(offsets, array->end - 1) : offsets, size};
}

} // namespace scevd
