#include "analysis/system/slice.h"

#include "analysis/system/scan.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

using llvm::Instruction;

// What lies beyond these is an arbitrary value.
constexpr std::size_t mostValues = 160;
constexpr std::size_t mostCounters = 14;
constexpr std::size_t mostVariables = 14;
constexpr unsigned widest = 128;

bool isNumber(const llvm::Value &value) {
  return value.getType()->isPointerTy() ||
         (value.getType()->isIntegerTy() && value.getType()->getIntegerBitWidth() <= widest);
}

/// Whether a transition says anything of the value in terms of its operands.
bool isTransparent(const llvm::Value &value) {
  const auto *instruction = llvm::dyn_cast<Instruction>(&value);
  return isDerived(value) ||
         llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::MinMaxIntrinsic>(value) ||
         (instruction != nullptr &&
          (instruction->isIntDivRem() || instruction->isArithmeticShift() ||
           llvm::is_contained({Instruction::LShr, Instruction::And}, instruction->getOpcode())));
}

const llvm::Loop *loopCountedBy(const llvm::Value &value, const llvm::LoopInfo &loops) {
  const auto *phi = llvm::dyn_cast<llvm::PHINode>(&value);
  return phi != nullptr && loops.isLoopHeader(phi->getParent()) ? loops.getLoopFor(phi->getParent())
                                                                : nullptr;
}

llvm::Value *conditionOf(const llvm::BasicBlock &block) {
  if (const auto *branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator()))
    return branch->isConditional() ? branch->getCondition() : nullptr;
  const auto *choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator());
  return choice != nullptr ? choice->getCondition() : nullptr;
}

using Values = llvm::SmallSetVector<llvm::Value *, 16>;

/// The value, and what it is computed from through those that `opens` accepts.
Values sourcesOf(llvm::Value &value, llvm::function_ref<bool(const llvm::Value &)> opens) {
  Values sources;
  sources.insert(&value);
  for (std::size_t next = 0; next < sources.size() && next < mostValues; ++next)
    if (isTransparent(*sources[next]) && opens(*sources[next]))
      for (llvm::Value *operand : llvm::cast<Instruction>(sources[next])->operand_values())
        if (!llvm::isa<llvm::Constant>(operand))
          sources.insert(operand);
  return sources;
}

/// What one trip computes it from.
Values inputsOf(llvm::Value &value, const llvm::LoopInfo &loops) {
  return sourcesOf(value, [&](auto &each) { return loopCountedBy(each, loops) == nullptr; });
}

bool anyExitTest(const llvm::Loop &loop, llvm::function_ref<bool(llvm::Value &)> test) {
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  return llvm::any_of(exiting, [&](const llvm::BasicBlock *block) {
    return conditionOf(*block) != nullptr && test(*conditionOf(*block));
  });
}

} // namespace

bool isDerived(const llvm::Value &value) {
  const auto *instruction = llvm::dyn_cast<Instruction>(&value);
  if (instruction == nullptr || !isNumber(value) ||
      !llvm::all_of(instruction->operand_values(), [](auto *each) { return isNumber(*each); }))
    return false;
  switch (instruction->getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::SExt:
  case Instruction::ZExt:
  case Instruction::Trunc:
  case Instruction::PtrToInt:
  case Instruction::GetElementPtr:
  case Instruction::ICmp:
    return true;
  case Instruction::Mul:
    return llvm::any_of(instruction->operand_values(), llvm::IsaPred<llvm::ConstantInt>);
  case Instruction::Shl: {
    const auto *amount = llvm::dyn_cast<llvm::ConstantInt>(instruction->getOperand(1));
    return amount != nullptr && amount->getValue().ult(amount->getBitWidth());
  }
  default:
    return instruction->isBitwiseLogicOp() && value.getType()->isIntegerTy(1);
  }
}

Sign signOf(const llvm::Value &value) {
  if (!value.getType()->isIntegerTy() || value.getType()->isIntegerTy(1))
    return Sign::Unsigned;
  const auto isSigned = [](const llvm::Value *each) {
    const auto *operation = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(each);
    const auto *test = llvm::dyn_cast<llvm::ICmpInst>(each);
    return llvm::is_contained<unsigned>({Instruction::SExt, Instruction::SDiv, Instruction::SRem},
                                        llvm::Operator::getOpcode(each)) ||
           (test != nullptr && test->isSigned()) ||
           (operation != nullptr && operation->hasNoSignedWrap());
  };
  // A value that only starts a counter is read as that is.
  const auto isReadSigned = [&](const llvm::User *user) {
    return isSigned(user) ||
           (llvm::isa<llvm::PHINode>(user) && llvm::any_of(user->users(), isSigned));
  };
  return isSigned(&value) || (value.hasUseList() && llvm::any_of(value.users(), isReadSigned))
             ? Sign::Signed
             : Sign::Unsigned;
}

bool testsACounter(const llvm::Loop &loop, const llvm::LoopInfo &loops) {
  constexpr unsigned narrowBits = 16;
  const auto isFreshAndWide = [&](const llvm::Value *value) {
    return !loop.isLoopInvariant(value) && !isTransparent(*value) &&
           !llvm::all_of(value->users(), llvm::IsaPred<llvm::MinMaxIntrinsic>) &&
           !(value->getType()->isIntegerTy() &&
             value->getType()->getIntegerBitWidth() <= narrowBits);
  };
  // A counter takes a step, where the node of a list is just replaced.
  const auto isCounter = [&](llvm::Value *value) {
    const auto isInLoop = [&](const llvm::Value &each) { return !loop.isLoopInvariant(&each); };
    const llvm::Loop *owner = loopCountedBy(*value, loops);
    return owner != nullptr && loop.contains(owner) &&
           (value->getType()->isIntegerTy() ||
            llvm::none_of(sourcesOf(*value, isInLoop), isFreshAndWide));
  };
  return anyExitTest(loop, [&](llvm::Value &condition) {
    return llvm::any_of(inputsOf(condition, loops), [&](llvm::Value *test) {
      if (!llvm::isa<llvm::ICmpInst>(test) && test != &condition)
        return false;
      const Values inputs = inputsOf(*test, loops);
      return llvm::any_of(inputs, isCounter) && llvm::none_of(inputs, isFreshAndWide);
    });
  });
}

bool dependsOnOtherLoop(const llvm::Loop &loop, const llvm::LoopInfo &loops) {
  return anyExitTest(loop, [&](llvm::Value &condition) {
    return llvm::any_of(sourcesOf(condition, [](auto &) { return true; }), [&](llvm::Value *each) {
      const llvm::Loop *owner = loopCountedBy(*each, loops);
      return owner != nullptr && !loop.contains(owner);
    });
  });
}

bool testsCounterOf(const llvm::Loop &loop, const llvm::Loop &around, const llvm::LoopInfo &loops) {
  return anyExitTest(loop, [&](llvm::Value &condition) {
    return llvm::any_of(sourcesOf(condition, [](auto &) { return true; }),
                        [&](llvm::Value *each) { return loopCountedBy(*each, loops) == &around; });
  });
}

bool dependsOnNest(const llvm::Loop &loop, const Analyses &analyses) {
  const auto hasOuterCounter = [&](llvm::Value &condition) {
    return llvm::any_of(sourcesOf(condition, [](auto &) { return true; }), [&](llvm::Value *each) {
      const llvm::Loop *owner = loopCountedBy(*each, analyses.loops);
      return owner != nullptr && owner != &loop && owner->contains(&loop);
    });
  };
  const llvm::Loop &nest = *loop.getOutermostLoop();
  for (const llvm::DomTreeNode *node = analyses.dominators[loop.getHeader()]->getIDom();
       nest.contains(node->getBlock()); node = node->getIDom())
    if (llvm::Value *condition = conditionOf(*node->getBlock());
        condition != nullptr && !nest.isLoopExiting(node->getBlock()) &&
        hasOuterCounter(*condition))
      return true;
  return anyExitTest(loop, hasOuterCounter);
}

SystemSlice::SystemSlice(const llvm::Loop &loop, const Scan *scan, const Analyses &analyses)
    : analyses_(analyses) {
  if (scan != nullptr)
    for (const Scan::Read &read : scan->reads) {
      add(*read.load->getPointerOperand());
      add(*read.load);
      scanned_.insert(read.load);
    }
  addLoop(loop);
  // NOLINTNEXTLINE(modernize-loop-convert): following a value adds more.
  for (std::size_t next = 0; next < values.size(); ++next)
    follow(*values[next]);
}

void SystemSlice::add(llvm::Value &value) {
  if (llvm::isa<llvm::ConstantData>(value) || !isNumber(value) || values.size() == mostValues ||
      values.contains(&value))
    return;
  if (loopCountedBy(value, analyses_.loops) == nullptr || ++counters_ <= mostCounters)
    values.insert(&value);
}

void SystemSlice::addLoop(const llvm::Loop &loop) {
  if (!loops.insert(&loop))
    return;
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  for (llvm::BasicBlock *block : exiting)
    addBranchOf(*block);
  if (loop.isOutermost())
    return;
  // The tests on the way to it, in the loop around it.
  const llvm::Loop &around = *loop.getParentLoop();
  for (const llvm::DomTreeNode *node = analyses_.dominators[loop.getHeader()];
       node->getBlock() != around.getHeader(); node = node->getIDom())
    addBranchOf(*node->getIDom()->getBlock());
  addLoop(around);
}

/// A test of what each trip reads afresh says nothing of the next, unless it is of a scan.
void SystemSlice::addBranchOf(llvm::BasicBlock &block) {
  llvm::Value *condition = conditionOf(block);
  const llvm::Loop *loop = analyses_.loops.getLoopFor(&block);
  if (condition == nullptr || loop == nullptr)
    return;
  if (llvm::any_of(inputsOf(*condition, analyses_.loops), [&](const llvm::Value *input) {
        return loopCountedBy(*input, analyses_.loops) != nullptr || loop->isLoopInvariant(input) ||
               scanned_.contains(input);
      }))
    add(*condition);
}

void SystemSlice::follow(llvm::Value &value) {
  if (!isTransparent(value))
    return;
  auto &instruction = llvm::cast<Instruction>(value);
  for (llvm::Value *operand : instruction.operand_values())
    if (!llvm::isa<llvm::Function>(operand))
      add(*operand);
  if (const llvm::Loop *owner = loopCountedBy(value, analyses_.loops))
    addLoop(*owner);
  else if (llvm::isa<llvm::PHINode>(value))
    for (llvm::BasicBlock *block : blocksBefore(*instruction.getParent()))
      addBranchOf(*block);
}

const std::vector<llvm::BasicBlock *> &SystemSlice::blocksBefore(llvm::BasicBlock &join) {
  const auto [known, isNew] = before_.try_emplace(&join);
  const llvm::DomTreeNode *node = analyses_.dominators[&join];
  if (!isNew || node == nullptr || node->getIDom() == nullptr)
    return known->second;
  llvm::SetVector<llvm::BasicBlock *, std::vector<llvm::BasicBlock *>> blocks;
  blocks.insert(node->getIDom()->getBlock());
  blocks.insert_range(llvm::predecessors(&join));
  for (std::size_t next = 1; next < blocks.size(); ++next)
    if (llvm::BasicBlock *block = blocks[next]; block != &join)
      blocks.insert_range(llvm::predecessors(block));
  return known->second = blocks.takeVector();
}

bool SystemSlice::bearsOn(llvm::Value &value) const {
  return !llvm::isa<llvm::ConstantData>(value) &&
         llvm::any_of(sourcesOf(value, isDerived),
                      [&](auto *each) { return values.contains(each); });
}

/// What the slice reads from the loop's header on, before `around` starts its next trip.
llvm::SmallSetVector<llvm::Value *, 16> SystemSlice::readFrom(const llvm::Loop &loop,
                                                              const llvm::Loop *around) const {
  llvm::df_iterator_default_set<const llvm::BasicBlock *> later;
  const llvm::BasicBlock *restart = around != nullptr ? around->getHeader() : nullptr;
  if (restart != nullptr)
    later.insert(restart);
  const llvm::BasicBlock *header = loop.getHeader();
  llvm::for_each(llvm::depth_first_ext(header, later), std::identity());
  Values read;
  for (llvm::Value *value : values)
    if (auto *instruction = llvm::dyn_cast<Instruction>(value);
        instruction != nullptr && isTransparent(*value) &&
        later.contains(instruction->getParent()) &&
        (instruction->getParent() != restart || llvm::isa<llvm::PHINode>(value)))
      for (llvm::Value *operand : instruction->operand_values())
        read.insert_range(sourcesOf(*operand, isDerived));
  return read;
}

std::vector<llvm::Value *> SystemSlice::liveAt(const llvm::Loop &loop) const {
  const llvm::BasicBlock *header = loop.getHeader();
  std::map<const llvm::Loop *, Values> reads;
  // What a trip of an outer loop computes, its next trip computes anew. Its counters stay, since
  // invariants relate them to the rest.
  const auto isReadLater = [&](Instruction &value) {
    const llvm::Loop *around =
        loopCountedBy(value, analyses_.loops) == nullptr ? loop.getParentLoop() : nullptr;
    while (around != nullptr && !around->contains(&value))
      around = around->getParentLoop();
    if (!reads.contains(around))
      reads[around] = readFrom(loop, around);
    return reads[around].contains(&value);
  };

  std::vector<llvm::Value *> live;
  for (llvm::Value *value : values) {
    auto *instruction = llvm::dyn_cast<Instruction>(value);
    const bool isSet = instruction == nullptr || loopCountedBy(*value, analyses_.loops) == &loop ||
                       analyses_.dominators.properlyDominates(instruction->getParent(), header);
    if (!isSet || isDerived(*value) || live.size() == mostVariables)
      continue;
    // A branch may read it directly, as `while (flag)` does.
    if (instruction == nullptr || isReadLater(*instruction) ||
        llvm::any_of(value->users(), llvm::IsaPred<llvm::BranchInst, llvm::SwitchInst>))
      live.push_back(value);
  }
  return live;
}

} // namespace scevd
