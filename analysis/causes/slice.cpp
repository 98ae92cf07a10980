#include "analysis/causes/slice.h"

#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

using Filter = llvm::function_ref<bool(const llvm::Instruction &)>;

/// Goes on to the operands of the instructions that `opens` accepts.
Slice walk(const llvm::Loop &loop, llvm::ArrayRef<llvm::Value *> roots, Filter opens) {
  Slice slice;
  const auto add = [&](llvm::Value *value) {
    auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction != nullptr && loop.contains(instruction))
      slice.insert(instruction);
  };
  llvm::for_each(roots, add);
  std::size_t visited = 0;
  while (visited < slice.size()) {
    llvm::Instruction *instruction = slice[visited++];
    if (!opens(*instruction))
      continue;
    // Unoptimised `a || b` is a phi that gets `a` by the branch that it comes from.
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(instruction);
    if (phi != nullptr && phi->getType()->isIntegerTy(1) && phi->getParent() != loop.getHeader())
      for (llvm::BasicBlock *from : phi->blocks())
        if (auto *branch = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
            branch != nullptr && branch->isConditional())
          add(branch->getCondition());
    llvm::for_each(instruction->operand_values(), add);
  }
  return slice;
}

bool isState(const llvm::Loop &loop, const llvm::Instruction &instruction) {
  return llvm::isa<llvm::PHINode>(instruction) && instruction.getParent() == loop.getHeader();
}

/// All that one trip computes on its way to the value, addresses included.
Slice wayTo(const llvm::Loop &loop, llvm::Value &value) {
  return walk(loop, &value, [&](const llvm::Instruction &each) { return !isState(loop, each); });
}

} // namespace

Slice sliceOf(const llvm::Loop &loop, llvm::ArrayRef<llvm::Value *> roots) {
  return walk(loop, roots, [](const llvm::Instruction &each) {
    return !llvm::isa<llvm::LoadInst, llvm::CallBase>(each) || llvm::isa<llvm::IntrinsicInst>(each);
  });
}

bool dependsOnMemoryAlone(const llvm::Loop &loop, llvm::Value &value) {
  return llvm::none_of(wayTo(loop, value), [&](const llvm::Instruction *each) {
    return isState(loop, *each) || each->mayWriteToMemory();
  });
}

std::optional<Clobber> clobberOf(LoopModel &model, llvm::LoadInst &load) {
  const auto &changedBy = model.function().copy.memory().changedBy;
  if (const llvm::Instruction *writer = changedBy.lookup(&load))
    return Clobber{&load, writer};
  if (!dependsOnMemoryAlone(model.loop(), load))
    return std::nullopt;
  for (const llvm::Instruction *step : wayTo(model.loop(), load))
    if (const auto *pointer = llvm::dyn_cast<llvm::LoadInst>(step))
      if (const llvm::Instruction *writer = changedBy.lookup(pointer))
        return Clobber{pointer, writer};
  return std::nullopt;
}

const llvm::LoadInst *linkBehind(const llvm::Loop &loop, llvm::LoadInst &load) {
  for (llvm::Instruction *node : wayTo(loop, load)) {
    if (!isState(loop, *node) || !node->getType()->isPointerTy())
      continue;
    for (llvm::Instruction *step : sliceOf(loop, node)) {
      auto *link = llvm::dyn_cast<llvm::LoadInst>(step);
      if (link != nullptr && link->getType()->isPointerTy() && wayTo(loop, *link).contains(node))
        return link;
    }
  }
  return nullptr;
}

} // namespace scevd
