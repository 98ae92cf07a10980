#include "analysis/causes/slice.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/versions.h"

#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

using Filter = llvm::function_ref<bool(const llvm::Instruction &)>;

/// That of the last branch on the one way to the block's end; null if there is none.
llvm::Value *conditionBefore(const llvm::BasicBlock *block) {
  constexpr unsigned farthest = 16;
  for (unsigned steps = 0; block != nullptr && steps < farthest; ++steps) {
    if (const auto *branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
        branch != nullptr && branch->isConditional())
      return branch->getCondition();
    block = block->getSinglePredecessor();
  }
  return nullptr;
}

/// Goes on to the operands of the instructions that `opens` accepts.
Slice walk(const llvm::Loop &loop, llvm::ArrayRef<llvm::Value *> roots, Filter opens) {
  Slice slice;
  const auto add = [&](llvm::Value *value) {
    auto *instruction = llvm::dyn_cast_or_null<llvm::Instruction>(value);
    if (instruction != nullptr && loop.contains(instruction))
      slice.insert(instruction);
  };
  llvm::for_each(roots, add);
  std::size_t visited = 0;
  while (visited < slice.size()) {
    llvm::Instruction *instruction = slice[visited++];
    if (!opens(*instruction))
      continue;
    // Unoptimised `a || b` is a phi that gets `a` by the branch that it comes from. So is a
    // flag, or the number by which a `return` finds its way on after a destructor.
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(instruction);
    if (phi != nullptr && phi->getParent() != loop.getHeader() &&
        (phi->getType()->isIntegerTy(1) ||
         llvm::all_of(phi->incoming_values(), llvm::IsaPred<llvm::ConstantInt, llvm::PHINode>)))
      for (const llvm::BasicBlock *from : phi->blocks())
        add(conditionBefore(from));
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

/// A counter in memory would be followed, were it not for other writers.
bool isStepOf(const llvm::Instruction &writer, const llvm::LoadInst &load) {
  const auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer);
  return store != nullptr && (!hasTag(writer, Tag::Inlined) || isPop(*store)) &&
         store->getPointerOperand()->getPointerOffsetFrom(load.getPointerOperand(),
                                                          load.getDataLayout()) == 0;
}

} // namespace

bool isPop(const llvm::Instruction &writer) {
  return hasTag(writer, Tag::Cell) && llvm::isa<llvm::SubOperator>(writer.getOperand(0));
}

Slice sliceOf(const llvm::Loop &loop, llvm::ArrayRef<llvm::Value *> roots) {
  return walk(loop, roots, [](const llvm::Instruction &each) {
    return !llvm::isa<llvm::LoadInst, llvm::CallBase>(each) ||
           llvm::isa<llvm::IntrinsicInst>(each) || isVersionGuard(each);
  });
}

bool dependsOnMemoryAlone(const llvm::Loop &loop, llvm::Value &value) {
  return llvm::none_of(wayTo(loop, value), [&](const llvm::Instruction *each) {
    return isState(loop, *each) || each->mayWriteToMemory();
  });
}

std::optional<Clobber> clobberOf(LoopModel &model, llvm::LoadInst &load) {
  WorkingCopy &copy = model.function().copy;
  const auto &changedBy = copy.memory().changedBy;
  if (!changedBy.contains(&load) && !dependsOnMemoryAlone(model.loop(), load))
    return std::nullopt;
  std::optional<Clobber> possible;
  for (const llvm::Instruction *step : wayTo(model.loop(), load)) {
    const auto *read = llvm::dyn_cast<llvm::LoadInst>(step);
    if (read == nullptr || (!possible && !changedBy.contains(read) && read != &load))
      continue;
    if (!possible && changedBy.contains(read))
      possible = {read, changedBy.lookup(read)};
    for (const llvm::Instruction *writer : copy.analyses().writers())
      if (model.loop().contains(writer) && !isStepOf(*writer, *read) &&
          copy.isShown(*writer, *read) && copy.mayChange(*writer, *read))
        return Clobber{read, writer, true};
  }
  return possible;
}

const llvm::LoadInst *linkBehind(const llvm::Loop &loop, llvm::LoadInst &load) {
  for (llvm::Instruction *node : wayTo(loop, load)) {
    if (!isState(loop, *node))
      continue;
    const Slice updates = sliceOf(loop, node);
    // An index is a link only if it is taken as it is read.
    if (!node->getType()->isPointerTy() &&
        !llvm::all_of(updates, llvm::IsaPred<llvm::PHINode, llvm::CastInst, llvm::LoadInst>))
      continue;
    for (llvm::Instruction *step : updates) {
      auto *link = llvm::dyn_cast<llvm::LoadInst>(step);
      if (link != nullptr && link->getType()->isPointerTy() == node->getType()->isPointerTy() &&
          wayTo(loop, *link).contains(node))
        return link;
    }
  }
  return nullptr;
}

} // namespace scevd
