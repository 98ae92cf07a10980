#include "analysis/input/source/lowering/flags/dealt_loops.h"

#include "analysis/ir/tags.h"

#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using llvm::Instruction;

/// Clang gives a `for` loop's increment a block of its own.
llvm::SmallVector<llvm::AllocaInst *, 1> countersOf(const llvm::Loop &loop) {
  llvm::SmallVector<llvm::AllocaInst *, 1> counters;
  llvm::BasicBlock *latch = loop.getLoopLatch();
  if (latch == nullptr || !latch->getName().starts_with("for.inc"))
    return counters;
  for (Instruction &step : *latch) {
    llvm::Value *changed = nullptr;
    if (auto *store = llvm::dyn_cast<llvm::StoreInst>(&step))
      changed = store->getPointerOperand();
    else if (auto *call = llvm::dyn_cast<llvm::CallBase>(&step); call && !call->arg_empty())
      changed = call->getArgOperand(0);
    if (auto *counter = llvm::dyn_cast_or_null<llvm::AllocaInst>(changed))
      counters.push_back(counter);
  }
  return counters;
}

void collect(llvm::Loop &loop, unsigned levels, std::vector<DealtLoop> &dealt) {
  dealt.push_back({&loop, countersOf(loop)});
  if (levels > 1)
    for (llvm::Loop *inner : loop)
      collect(*inner, levels - 1, dealt);
}

void hoistBound(const DealtLoop &dealt) {
  llvm::BasicBlock *before = dealt.loop->getLoopPreheader();
  llvm::BasicBlock *header = dealt.loop->getHeader();
  const auto varies = [&](const llvm::Value *operand) {
    const auto *instruction = llvm::dyn_cast<Instruction>(operand);
    return llvm::is_contained(dealt.counters, operand) ||
           (instruction != nullptr && instruction->getParent() == header);
  };
  for (Instruction &step : llvm::make_early_inc_range(*header)) {
    if (step.isTerminator() || llvm::any_of(step.operand_values(), varies)) {
      if (step.mayWriteToMemory())
        return;
      continue;
    }
    step.moveBefore(before->getTerminator()->getIterator());
  }
}

const llvm::ICmpInst *testOf(const llvm::Loop &loop) {
  const auto *branch = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator());
  return branch != nullptr && branch->isConditional()
             ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition())
             : nullptr;
}

bool startsAtOrAboveZero(const llvm::Loop &loop, const llvm::BinaryOperator &step) {
  const llvm::Value *counter = llvm::getLoadStorePointerOperand(step.getOperand(0));
  for (const Instruction &each : llvm::reverse(*loop.getLoopPreheader()))
    if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&each);
        store != nullptr && store->getPointerOperand() == counter)
      return llvm::PatternMatch::match(store->getValueOperand(),
                                       llvm::PatternMatch::m_NonNegative());
  return false;
}

/// False if the loop's count is not that of C's own test. A step of one needs no promise under `<`
/// or `>`, since it cannot pass a bound that the counter's type holds.
bool forbidWrap(llvm::Value &next, const llvm::Loop &loop) {
  using namespace llvm::PatternMatch;
  auto *step = llvm::dyn_cast<llvm::BinaryOperator>(&next);
  const llvm::ICmpInst *test = testOf(loop);
  if (!next.getType()->isIntegerTy() || test == nullptr)
    return true;
  const bool stopsShort = !test->isNonStrictPredicate();
  if (step == nullptr ||
      !llvm::is_contained({Instruction::Add, Instruction::Sub}, step->getOpcode()))
    return stopsShort && match(&next, m_Trunc(m_Add(m_Value(), m_One())));
  // The bound takes the counter's type, where C converts a signed counter to an unsigned bound's.
  if (step->hasNoSignedWrap())
    return !test->isUnsigned() || startsAtOrAboveZero(loop, *step);
  if (stopsShort && match(step->getOperand(1), m_CombineOr(m_One(), m_AllOnes())))
    return true;
  if (test->isSigned())
    step->setHasNoSignedWrap();
  else if (match(step->getOperand(1), m_Negative()))
    return false;
  else
    step->setHasNoUnsignedWrap();
  return true;
}

} // namespace

std::vector<DealtLoop> dealtLoopsOf(const Region &region, const llvm::LoopInfo &loops) {
  std::vector<DealtLoop> dealt;
  if (!region.dealsTrips())
    return dealt;
  unsigned levels = 1;
  if (region.has({"tile"}) ||
      (region.has({"collapse"}) &&
       llvm::StringRef(region.words.at("collapse")).getAsInteger(0, levels)))
    levels = std::numeric_limits<unsigned>::max();
  for (llvm::Loop *loop : loops.getLoopsInPreorder())
    if (region.blocks.contains(loop->getHeader()) &&
        (loop->isOutermost() || !region.blocks.contains(loop->getParentLoop()->getHeader())))
      collect(*loop, levels, dealt);
  return dealt;
}

bool countBeforehand(const DealtLoop &dealt) {
  if (dealt.counters.empty() || dealt.loop->getLoopPreheader() == nullptr)
    return true;
  hoistBound(dealt);
  tag(*dealt.loop->getHeader()->getTerminator(), Tag::Finite);
  return llvm::all_of(*dealt.loop->getLoopLatch(), [&](Instruction &step) {
    auto *store = llvm::dyn_cast<llvm::StoreInst>(&step);
    return store == nullptr || forbidWrap(*store->getValueOperand(), *dealt.loop);
  });
}

} // namespace scevd
