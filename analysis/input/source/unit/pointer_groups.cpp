#include "analysis/input/source/unit/pointer_groups.h"

#include "analysis/ir/tags.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <numeric>

namespace scevd {
namespace {

/// Null is a multiple of every size, so it fits any group and ties none to another.
bool isAddress(const llvm::Value &value) {
  return value.getType()->isPointerTy() && !llvm::isa<llvm::ConstantData>(value);
}

bool isComputed(const llvm::Value &pointer) {
  return llvm::isa<llvm::GEPOperator, llvm::PHINode, llvm::SelectInst>(pointer);
}

std::uint64_t strideOf(const llvm::GEPOperator &gep, const llvm::DataLayout &layout) {
  const unsigned bits = layout.getIndexTypeSizeInBits(gep.getType());
  llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> indices;
  llvm::APInt constant(bits, 0);
  if (!isAddress(*gep.getPointerOperand()) || !gep.collectOffset(layout, bits, indices, constant))
    return 1;
  std::uint64_t stride = constant.abs().getLimitedValue();
  for (const auto &[_, factor] : indices)
    stride = std::gcd(stride, factor.abs().getLimitedValue());
  return stride;
}

} // namespace

bool takesAddressForNumber(const llvm::Value &value) {
  return llvm::isa<llvm::PtrToIntInst>(value) &&
         llvm::any_of(value.users(), [](const llvm::User *user) {
           return llvm::isa<llvm::IntrinsicInst>(user) ||
                  (!hasTag(*user, Tag::PointerDifference) &&
                   !llvm::isa<llvm::ReturnInst, llvm::StoreInst, llvm::CallBase>(user));
         });
}

PointerGroups::PointerGroups(const llvm::Function &function, llvm::ArrayRef<Pair> tied) {
  for (const auto &[left, right] : tied)
    join(*left, *right);
  llvm::SmallPtrSet<const llvm::Value *, 4> takenForNumbers;
  const auto pointerIn = [](const llvm::Value *operand) {
    const auto *cast = llvm::dyn_cast<llvm::PtrToIntOperator>(operand);
    return cast != nullptr ? cast->getPointerOperand() : operand;
  };
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    if (takesAddressForNumber(instruction)) {
      add(*instruction.getOperand(0));
      takenForNumbers.insert(instruction.getOperand(0));
    } else if (llvm::isa<llvm::ICmpInst>(instruction) ||
               hasTag(instruction, Tag::PointerDifference)) {
      join(*pointerIn(instruction.getOperand(0)), *pointerIn(instruction.getOperand(1)));
    }
  }
  classes_.compress();
  groups_.resize(classes_.getNumClasses());
  for (const auto [number, pointer] : llvm::enumerate(ordered_)) {
    PointerGroup &group = groups_[classes_[number]];
    group.members.push_back(pointer);
    group.meetsNumbers = group.meetsNumbers || takenForNumbers.contains(pointer) ||
                         llvm::Operator::getOpcode(pointer) == llvm::Instruction::IntToPtr;
    if (!isComputed(*pointer))
      group.roots.push_back(pointer);
    else if (const auto *gep = llvm::dyn_cast<llvm::GEPOperator>(pointer))
      group.stride = std::gcd(group.stride, strideOf(*gep, function.getDataLayout()));
    groupOf_[pointer] = &group;
  }
}

void PointerGroups::join(const llvm::Value &left, const llvm::Value &right) {
  if (!isAddress(left) || !isAddress(right))
    return;
  const unsigned first = add(left);
  classes_.join(first, add(right));
}

unsigned PointerGroups::add(const llvm::Value &pointer) {
  const auto numberOf = [&](const llvm::Value *value) {
    const auto [known, isNew] = numbers_.try_emplace(value, ordered_.size());
    if (isNew) {
      ordered_.push_back(value);
      classes_.grow(ordered_.size());
    }
    return known->second;
  };
  unsigned next = ordered_.size();
  const unsigned number = numberOf(&pointer);
  for (; next < ordered_.size(); ++next)
    if (isComputed(*ordered_[next]))
      for (const llvm::Value *source : llvm::cast<llvm::User>(ordered_[next])->operand_values())
        if (isAddress(*source))
          classes_.join(next, numberOf(source));
  return number;
}

} // namespace scevd
