#include "analysis/ir/aliasing.h"

#include "analysis/ir/members.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"
#include "analysis/ir/unsupported.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace scevd {
namespace {

/// A model's write to elements leaves a container alone if they hold none, or if they are its own.
bool sparesCell(const llvm::Instruction &writer, const llvm::LoadInst &load) {
  if (!llvm::isa<llvm::CallBase>(writer) || !hasTag(load, Tag::Cell))
    return false;
  const auto *data = hasTag(writer, Tag::WritesElements)
                         ? llvm::dyn_cast<llvm::LoadInst>(writer.getOperand(0))
                         : nullptr;
  const llvm::DataLayout &layout = load.getDataLayout();
  const auto lead =
      data != nullptr && hasTag(*data, Tag::Cell)
          ? data->getPointerOperand()->getPointerOffsetFrom(load.getPointerOperand(), layout)
          : std::nullopt;
  return hasTag(writer, Tag::SparesCells) || lead == 0 || lead == layout.getPointerSize();
}

} // namespace
namespace {

/// That one search looks at.
constexpr unsigned mostInstructions = 500;

} // namespace

Aliasing::Aliasing(llvm::Function &function, Analyses &analyses)
    : basic_(function.getDataLayout(), function, analyses.library, analyses.assumptions,
             &analyses.dominators),
      proved_(analyses.library), promised_(analyses.library) {
  proved_.addAAResult(basic_);
  promised_.addAAResult(typeBased_);
}

bool Aliasing::mayChange(const llvm::Instruction &instruction, const llvm::LoadInst &load,
                         bool &usedTypes) {
  // LLVM counts a volatile read as a write, to keep it in order. It changes no memory.
  const bool onlyReads = llvm::isa<llvm::LoadInst>(instruction) && !instruction.isAtomic();
  if (onlyReads || !instruction.mayWriteToMemory() || sparesCell(instruction, load))
    return false;
  const llvm::MemoryLocation location = llvm::MemoryLocation::get(&load);
  // `setjmp` returns again after whatever ran since, which may have written even a local variable.
  if ((returnsTwice(instruction) && !proved_.pointsToConstantMemory(location)) ||
      (maySetErrno(instruction) && mayBeErrno(load)))
    return true;
  if (!llvm::isModSet(proved_.getModRefInfo(&instruction, location)) ||
      fillsLaterArray(instruction, load))
    return false;
  if (const auto spared = spared_.find({&instruction, &load}); spared != spared_.end()) {
    usedTypes = usedTypes || spared->second;
    return false;
  }
  // A store through the very same pointer is type punning, which real code does on purpose.
  const llvm::Value *target = llvm::getLoadStorePointerOperand(&instruction);
  if ((target != nullptr && proved_.isMustAlias(target, location.Ptr)) ||
      (llvm::isModSet(promised_.getModRefInfo(&instruction, location)) &&
       !assignsOtherStruct(instruction, load) && !assignsOtherMember(instruction, load)))
    return true;
  usedTypes = true;
  return false;
}

void Aliasing::spare(const llvm::Value &writer, const llvm::Value &load, bool usedTypes) {
  spared_.try_emplace({&writer, &load}, usedTypes).first->second &= usedTypes;
}

bool Aliasing::isSpared(const llvm::Value &writer, const llvm::Value &load) const {
  const auto spared = spared_.find({&writer, &load});
  return spared != spared_.end() && !spared->second;
}

bool Aliasing::isSameAccess(const llvm::Instruction &instruction, const llvm::LoadInst &load) {
  const llvm::Value *address = llvm::getLoadStorePointerOperand(&instruction);
  return address != nullptr && !instruction.isVolatile() && !instruction.isAtomic() &&
         !instruction.hasMetadata(concurrentTag) &&
         llvm::getLoadStoreType(&instruction) == load.getType() &&
         proved_.isMustAlias(address, load.getPointerOperand());
}

llvm::Value *Aliasing::accessedBy(llvm::Instruction &instruction, const llvm::LoadInst &load) {
  if (!isSameAccess(instruction, load))
    return nullptr;
  auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  return store != nullptr ? store->getValueOperand() : &instruction;
}

void Aliasing::replace(llvm::LoadInst &load, llvm::Value &with, bool usedTypes) {
  load.replaceAllUsesWith(&with);
  replaced_[&load] = {&with, usedTypes};
}

bool Aliasing::wasReplacedBy(const llvm::LoadInst &load, const llvm::Value &value,
                             bool &usedTypes) const {
  const auto found = replaced_.find(&load);
  if (found == replaced_.end() || found->second.value != &value)
    return false;
  usedTypes = usedTypes || found->second.usedTypes;
  return true;
}

bool Aliasing::isUnchangedSince(const llvm::Instruction &place, const llvm::LoadInst &load,
                                bool &usedTypes) {
  llvm::SmallSetVector<const llvm::BasicBlock *, 16> between(llvm::pred_begin(load.getParent()),
                                                             llvm::pred_end(load.getParent()));
  bool neededTypes = false;
  unsigned visited = 0;
  const auto isHarmless = [&](const llvm::Instruction &each) {
    return ++visited <= mostInstructions && !mayChange(each, load, neededTypes);
  };
  if (!std::all_of(load.getParent()->begin(), load.getIterator(), isHarmless))
    return false;
  for (std::size_t next = 0; next < between.size(); ++next) {
    const llvm::BasicBlock *block = between[next];
    const bool isFirst = block == place.getParent();
    if (!std::all_of(isFirst ? place.getIterator() : block->begin(), block->end(), isHarmless))
      return false;
    if (!isFirst)
      between.insert_range(llvm::predecessors(block));
  }
  usedTypes = usedTypes || neededTypes;
  return true;
}

// Walks every path backwards. All must meet an access with one value before any change; that value
// then dominates `place`. The address must not be computed on the way, or it could be another
// trip's.
llvm::Value *Aliasing::availableBefore(llvm::Instruction &place, const llvm::LoadInst &load,
                                       bool &usedTypes) {
  const llvm::Value *base = load.getPointerOperand()->stripInBoundsConstantOffsets();
  llvm::SmallVector<llvm::BasicBlock::reverse_iterator> pending{
      std::next(place.getReverseIterator())};
  llvm::SmallVector<llvm::BasicBlock *> blocks{place.getParent()};
  llvm::SmallPtrSet<llvm::BasicBlock *, 8> seen;
  llvm::Value *available = nullptr;
  bool neededTypes = false;
  unsigned visited = 0;
  while (!pending.empty()) {
    llvm::BasicBlock *block = blocks.pop_back_val();
    auto at = pending.pop_back_val();
    for (; at != block->rend() && accessedBy(*at, load) == nullptr; ++at)
      if (++visited > mostInstructions || &*at == base || mayChange(*at, load, neededTypes))
        return nullptr;
    if (at != block->rend()) {
      llvm::Value *value = accessedBy(*at, load);
      if (const auto found = replaced_.find(value); found != replaced_.end()) {
        value = found->second.value;
        neededTypes = neededTypes || found->second.usedTypes;
      }
      if (&*at == &place || (available != nullptr && available != value))
        return nullptr;
      available = value;
      continue;
    }
    if (llvm::pred_empty(block))
      return nullptr;
    for (llvm::BasicBlock *previous : llvm::predecessors(block)) {
      if (seen.insert(previous).second) {
        blocks.push_back(previous);
        pending.push_back(previous->rbegin());
      }
    }
  }
  usedTypes = usedTypes || (available != nullptr && neededTypes);
  return available;
}

} // namespace scevd
