#include "analysis/program/memory/offsets.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

namespace scevd {
namespace {

/// Larger steps are not followed, so no sum here overflows.
constexpr unsigned offsetBits = 32;

enum class Member : std::uint8_t { None, Last, Inner };

/// Whether the step is `&array[i]`, for a member of a struct that lies at this offset.
Member memberIndexedBy(const llvm::GEPOperator &step, llvm::Type *type, std::int64_t offset,
                       const llvm::DataLayout &layout) {
  llvm::Type *array = step.getSourceElementType();
  if (!array->isArrayTy() || step.getNumIndices() != 2 ||
      !llvm::PatternMatch::match(step.getOperand(1), llvm::PatternMatch::m_Zero()))
    return Member::None;
  while (offset >= 0 && std::cmp_less(offset, layout.getTypeAllocSize(type).getFixedValue())) {
    auto *record = llvm::dyn_cast<llvm::StructType>(type);
    if (type->isArrayTy()) {
      type = type->getArrayElementType();
      offset %= static_cast<std::int64_t>(layout.getTypeAllocSize(type));
      continue;
    }
    if (record == nullptr || (record->hasName() && record->getName().starts_with("union.")))
      break;
    const llvm::StructLayout &members = *layout.getStructLayout(record);
    const unsigned index = members.getElementContainingOffset(offset);
    offset -= static_cast<std::int64_t>(members.getElementOffset(index));
    type = record->getElementType(index);
    // One run of bytes at the end may be padding.
    const llvm::ArrayRef<llvm::Type *> later = record->elements().drop_front(index + 1);
    if (type == array && offset == 0)
      return later.empty() || (later.size() == 1 && later[0]->isArrayTy() &&
                               later[0]->getArrayElementType()->isIntegerTy(8))
                 ? Member::Last
                 : Member::Inner;
  }
  return Member::None;
}

} // namespace

Offsets Offsets::joined(const Offsets &other) const {
  const std::int64_t common = std::gcd(std::gcd(stride, other.stride), first - other.first);
  if (last && other.last)
    return {std::min(first, other.first), std::max(*last, *other.last), common};
  return {llvm::mod(first, common), std::nullopt, common};
}

Offsets Offsets::after(const llvm::GEPOperator &step, const llvm::DataLayout &layout,
                       llvm::Type *object) const {
  const unsigned bits = layout.getIndexTypeSizeInBits(step.getType());
  llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
  llvm::APInt fixed(bits, 0);
  if (!step.collectOffset(layout, bits, indices, fixed) || !fixed.isSignedIntN(offsetBits) ||
      !step.isInBounds())
    return anywhere();
  Offsets moved{first + fixed.getSExtValue(), last, stride};
  if (last)
    moved.last = *last + fixed.getSExtValue();
  for (const auto &[index, scale] : indices) {
    if (!scale.isSignedIntN(offsetBits))
      return anywhere();
    if (scale.isZero())
      continue;
    moved.stride = std::gcd(moved.stride, scale.getSExtValue());
    const Member member = object != nullptr && last
                              ? std::min(memberIndexedBy(step, object, first, layout),
                                         memberIndexedBy(step, object, *last, layout))
                              : Member::None;
    // The address may be the array's end, which no access uses but a step back from it may.
    const bool isElement = llvm::all_of(step.users(), [&](const llvm::User *user) {
      return llvm::getLoadStorePointerOperand(user) == &step;
    });
    if (member == Member::Inner)
      moved.last = *last +
                   static_cast<std::int64_t>(layout.getTypeAllocSize(step.getSourceElementType())) -
                   (isElement ? 1 : 0);
    else if (member == Member::Last)
      moved.last = layout.getTypeAllocSize(object);
    else
      moved.last.reset();
  }
  return moved;
}

std::optional<llvm::SmallVector<std::int64_t>> Offsets::between(std::int64_t low,
                                                                std::int64_t high) const {
  constexpr std::int64_t most = 4096;
  if (last) {
    low = std::max(low, first);
    high = std::min(high, *last);
  }
  const std::int64_t step = std::max<std::int64_t>(stride, 1);
  if ((high - low) / step >= most)
    return std::nullopt;
  llvm::SmallVector<std::int64_t> offsets;
  for (std::int64_t at = low + llvm::mod(first - low, step); at <= high; at += step)
    offsets.push_back(at);
  return offsets;
}

} // namespace scevd
