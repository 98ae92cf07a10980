#include "analysis/unit/working_copy.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace scevd {
namespace {

void forgetProgress(llvm::Function &function) {
  function.removeFnAttr(llvm::Attribute::MustProgress);
  function.removeFnAttr(llvm::Attribute::WillReturn);
  for (llvm::BasicBlock &block : function)
    block.getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
}

void foldConstantLoads(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    const bool mayBeConstant =
        llvm::isa<llvm::LoadInst, llvm::GetElementPtrInst, llvm::CastInst>(instruction) &&
        llvm::isa<llvm::Constant>(instruction.getOperand(0));
    if (!mayBeConstant)
      continue;
    llvm::Constant *folded = llvm::ConstantFoldInstruction(&instruction, function.getDataLayout());
    if (folded != nullptr && !llvm::isa<llvm::UndefValue>(folded))
      instruction.replaceAllUsesWith(folded);
  }
}

/// LoopSimplify would do this too, but it also splits a loop with two latches into a nest.
void giveOneEntryAndLatch(llvm::Loop &loop, Analyses &analyses) {
  if (loop.getLoopPreheader() == nullptr)
    llvm::InsertPreheaderForLoop(&loop, &analyses.dominators, &analyses.loops, nullptr, false);
  llvm::SmallVector<llvm::BasicBlock *> latches;
  loop.getLoopLatches(latches);
  const bool splittable = llvm::none_of(latches, [](const llvm::BasicBlock *latch) {
    return llvm::isa<llvm::IndirectBrInst>(latch->getTerminator());
  });
  if (latches.size() > 1 && splittable && !loop.getHeader()->isEHPad())
    llvm::SplitBlockPredecessors(loop.getHeader(), latches, ".latch", &analyses.dominators,
                                 &analyses.loops);
}

} // namespace

WorkingCopy::WorkingCopy(llvm::Function &written, const llvm::Value *focus)
    : function_(llvm::CloneFunction(&written, copies_)), analyses_(*function_) {
  originals_.reserve(copies_.size());
  for (const auto &[original, copy] : copies_)
    originals_[copy] = original;
  forgetProgress(*function_);
  foldConstantLoads(*function_);
  for (llvm::Loop *loop : analyses_.loops.getLoopsInPreorder())
    giveOneEntryAndLatch(*loop, analyses_);
  memory_ = promoteMemory(*function_, analyses_, focus != nullptr ? copyOf(*focus) : nullptr);
}

llvm::Value *WorkingCopy::copyOf(const llvm::Value &written) const {
  return copies_.lookup(&written);
}

const llvm::Value *WorkingCopy::writtenOf(const llvm::Value &copy) const {
  const llvm::Value *standsFor = memory_.addedFor.lookup(&copy);
  if (standsFor != nullptr)
    return writtenOf(*standsFor);
  return originals_.lookup(&copy);
}

} // namespace scevd
