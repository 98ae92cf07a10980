#include "analysis/ir/exit_tests.h"

#include "analysis/ir/analyses.h"
#include "analysis/ir/tags.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>

namespace scevd {
namespace {

using Blocks = llvm::SmallSetVector<const llvm::BasicBlock *, 16>;

/// Adds all that the blocks lead to, by the edges that `follows` accepts.
void spread(Blocks &blocks,
            llvm::function_ref<bool(const llvm::BasicBlock &, const llvm::BasicBlock &)> follows) {
  for (std::size_t next = 0; next < blocks.size(); ++next)
    for (const llvm::BasicBlock *from = blocks[next];
         const llvm::BasicBlock *to : llvm::successors(from))
      if (follows(*from, *to))
        blocks.insert(to);
}

bool mayNotReturn(const llvm::Instruction &instruction) {
  static const llvm::Regex callsOut(
      R"((^|[^a-z])(syscall|sysenter|svc|swi|ecall|int|[a-z]?call[a-z]?|bl[rx]?|bx|jalr?|ud2|udf)([^a-z]|$))");
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call != nullptr && call->isInlineAsm())
    return callsOut.match(llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString());
  return call != nullptr && (!call->doesNotThrow() || !call->willReturn());
}

bool mayLongjmp(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && !call->isInlineAsm() && !call->willReturn() && !returnsTwice(*call);
}

bool startsHandler(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return !hasTag(instruction, Tag::Inlined) &&
         (llvm::isa<llvm::CatchPadInst>(instruction) ||
          (call != nullptr && call->getCalledOperand()->getName() == "__cxa_begin_catch"));
}

/// Whether a path without an exception leads to the block, from the function's entry or from the
/// loop, which may lie in a handler.
bool isOrdinary(const llvm::BasicBlock &block, const llvm::Loop &loop) {
  Blocks before;
  before.insert(&block);
  for (std::size_t next = 0; next < before.size(); ++next) {
    const llvm::BasicBlock *each = before[next];
    if (each->isEntryBlock() || each == loop.getHeader())
      return true;
    if (!each->isEHPad())
      before.insert_range(llvm::predecessors(each));
  }
  return false;
}

/// Whether the block is part of a call, and its ways out of the loop only clean up after a call
/// that does not return: they lead to no handler, and to none of the function's ordinary code.
bool leavesOnlyByFailedCall(const llvm::BasicBlock &block, const llvm::Loop &loop) {
  const auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator());
  if (invoke == nullptr && !hasTag(*block.getTerminator(), Tag::Inlined))
    return false;
  Blocks after;
  for (const llvm::BasicBlock *to : llvm::successors(&block))
    if (!loop.contains(to) && !(to->isEHPad() && invoke != nullptr && invoke->doesNotThrow()))
      after.insert(to);
  for (std::size_t next = 0; next < after.size(); ++next) {
    const llvm::BasicBlock &each = *after[next];
    const llvm::Instruction &last = *each.getTerminator();
    if (llvm::isa<llvm::ReturnInst>(last) || llvm::any_of(each, startsHandler) ||
        (!hasTag(last, Tag::Inlined) && isOrdinary(each, loop)))
      return false;
    after.insert_range(llvm::successors(&each));
  }
  return true;
}

/// The jumps that `setjmp` adds to a function, as far as they cross the border of one loop. A local
/// variable that changed since `setjmp` may not be read after a jump, so values stay true.
class Jumps {
public:
  Jumps(const llvm::Loop &loop, const Analyses &analyses) : loop_(loop) {
    for (const llvm::Instruction &instruction : llvm::make_pointee_range(analyses.setjmps())) {
      if (loop.contains(&instruction))
        afterInner_.insert(instruction.getParent());
      else if (llvm::isPotentiallyReachable(instruction.getParent(), loop.getHeader(), nullptr,
                                            &analyses.dominators))
        before_.push_back(llvm::cast<llvm::CallBase>(&instruction));
    }
    spread(afterInner_, [&](auto &, const llvm::BasicBlock &to) {
      return &to != loop.getHeader() && loop.contains(&to);
    });
  }

  [[nodiscard]] bool mayLeave() const { return !before_.empty(); }

  /// A call that may jump to a `setjmp` before the loop. Or that `setjmp`, if it looks meant for a
  /// signal's handler, which needs no call.
  [[nodiscard]] const llvm::Instruction *wayOut() const {
    if (!mayLeave())
      return nullptr;
    for (const llvm::BasicBlock *block : loop_.blocks())
      if (const auto call = llvm::find_if(*block, mayLongjmp); call != block->end())
        return &*call;
    for (const llvm::CallBase *setjmp : before_)
      if (loop_.hasNoExitBlocks() || setjmp->getCalledOperand()->getName().contains("sig"))
        return setjmp;
    return nullptr;
  }

  /// Whether a jump may lead back into the very trip that left by this block.
  [[nodiscard]] bool mayComeBack(const llvm::BasicBlock &exiting) const {
    if (!afterInner_.contains(&exiting))
      return false;
    Blocks after;
    after.insert(&exiting);
    spread(after, [&](auto &, const llvm::BasicBlock &to) { return !loop_.contains(&to); });
    return llvm::any_of(llvm::drop_begin(after), [](const llvm::BasicBlock *each) {
      return llvm::any_of(*each, mayLongjmp);
    });
  }

private:
  const llvm::Loop &loop_;
  Blocks afterInner_;
  llvm::SmallVector<const llvm::CallBase *> before_;
};

/// Goes back from a test that some trips skip, for as long as there is only one way to it.
void findApproach(ExitTest &test, const llvm::Loop &loop, const Analyses &analyses) {
  constexpr unsigned mostBlocks = 4;
  std::vector<Comparison> approach;
  llvm::BasicBlock *to = test.block;
  for (unsigned blocks = 0; blocks < mostBlocks && loop.getLoopLatch() != nullptr; ++blocks) {
    llvm::BasicBlock *from = to->getSinglePredecessor();
    if (from == nullptr || analyses.loops.getLoopFor(from) != &loop)
      return;
    const auto taken =
        conditionsToReach(*from->getTerminator(), [&](auto *each) { return each == to; });
    if (!taken && from->getSingleSuccessor() == nullptr)
      return;
    if (taken)
      approach.insert(approach.begin(), taken->begin(), taken->end());
    if (analyses.dominators.dominates(from, loop.getLoopLatch())) {
      test.fork = from;
      test.approach = std::move(approach);
      return;
    }
    to = from;
  }
}

} // namespace

bool ExitTest::comesBefore(const llvm::BasicBlock &other, const llvm::DominatorTree &tree) const {
  return tree.dominates(fork != nullptr ? fork : block, &other) && !tree.dominates(&other, block);
}

const llvm::Value &ExitTest::place() const {
  if (jump != nullptr)
    return *jump;
  const bool computed = stay && llvm::isa_and_nonnull<llvm::Instruction>(stay->condition);
  return computed ? *stay->condition : *block->getTerminator();
}

std::vector<ExitTest> exitTestsOf(const llvm::Loop &loop, const Analyses &analyses) {
  const llvm::DominatorTree &tree = analyses.dominators;
  const auto inLoop = [&](const llvm::BasicBlock *block) { return loop.contains(block); };
  const llvm::BasicBlock *latch = loop.getLoopLatch();
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  std::vector<ExitTest> always;
  std::vector<ExitTest> sometimes;
  const Jumps jumps(loop, analyses);
  for (llvm::BasicBlock *block : exiting) {
    if (!jumps.mayLeave() && leavesOnlyByFailedCall(*block, loop))
      continue;
    const bool everyTrip = latch != nullptr && tree.dominates(block, latch);
    std::vector<ExitTest> &tests = everyTrip ? always : sometimes;
    if (llvm::isa<llvm::InvokeInst>(block->getTerminator()) || jumps.mayComeBack(*block)) {
      sometimes.push_back({.block = block, .jump = block->getTerminator()});
      continue;
    }
    const auto stays = conditionsToReach(*block->getTerminator(), inLoop);
    if (!stays) {
      tests.push_back({block, std::nullopt, everyTrip, true});
      continue;
    }
    for (const Comparison &stay : *stays)
      tests.push_back({block, stay, everyTrip, stays->size() == 1});
    if (!everyTrip && stays->size() == 1)
      findApproach(tests.back(), loop, analyses);
  }
  if (const llvm::Instruction *call = jumps.wayOut())
    sometimes.push_back({.block = loop.contains(call)
                                      ? const_cast<llvm::BasicBlock *>(call->getParent())
                                      : loop.getHeader(),
                         .jump = call});
  // Blocks are listed in reverse postorder, so dominators already come first.
  llvm::append_range(always, sometimes);
  return always;
}

const llvm::Instruction *callThatMayNotReturn(const llvm::Loop &loop) {
  for (const llvm::BasicBlock *block : loop.blocks())
    if (const auto call = llvm::find_if(*block, mayNotReturn); call != block->end())
      return &*call;
  return inlinedCallThatMayFail(loop);
}

const llvm::Instruction *inlinedCallThatMayFail(const llvm::Loop &loop) {
  for (const llvm::BasicBlock *block : loop.blocks())
    if (loop.isLoopExiting(block) && !llvm::isa<llvm::InvokeInst>(block->getTerminator()) &&
        leavesOnlyByFailedCall(*block, loop))
      return block->getTerminator();
  return nullptr;
}

} // namespace scevd
