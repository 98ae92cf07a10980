#include "analysis/loops/exit_tests.h"

#include "analysis/unit/tags.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace scevd {

const llvm::Value &ExitTest::place() const {
  const bool computed = stay && llvm::isa_and_nonnull<llvm::Instruction>(stay->condition);
  return computed ? *stay->condition : *block->getTerminator();
}

std::vector<ExitTest> exitTestsOf(const llvm::Loop &loop, const llvm::DominatorTree &tree) {
  const auto inLoop = [&](const llvm::BasicBlock *block) { return loop.contains(block); };
  const llvm::BasicBlock *latch = loop.getLoopLatch();
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  std::vector<ExitTest> always;
  std::vector<ExitTest> sometimes;
  for (llvm::BasicBlock *block : exiting) {
    const auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(block->getTerminator());
    if ((invoke != nullptr && inLoop(invoke->getNormalDest())) ||
        hasTag(*block->getTerminator(), Tag::Inlined))
      continue;
    const bool everyTrip = latch != nullptr && tree.dominates(block, latch);
    std::vector<ExitTest> &tests = everyTrip ? always : sometimes;
    const auto stays = conditionsToReach(*block->getTerminator(), inLoop);
    if (!stays) {
      tests.push_back({block, std::nullopt, everyTrip, true});
      continue;
    }
    for (const Comparison &stay : *stays)
      tests.push_back({block, stay, everyTrip, stays->size() == 1});
  }
  // Blocks are listed in reverse postorder, so dominators already come first.
  llvm::append_range(always, sometimes);
  return always;
}

const llvm::Instruction *callThatMayNotReturn(const llvm::Loop &loop) {
  for (const llvm::BasicBlock *block : loop.blocks())
    for (const llvm::Instruction &instruction : *block)
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        if (!call->isInlineAsm() && (!call->doesNotThrow() || !call->willReturn()))
          return call;
  for (const llvm::BasicBlock *block : loop.blocks())
    if (loop.isLoopExiting(block) && hasTag(*block->getTerminator(), Tag::Inlined))
      return block->getTerminator();
  return nullptr;
}

} // namespace scevd
