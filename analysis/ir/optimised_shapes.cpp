#include "analysis/ir/optimised_shapes.h"

#include "analysis/ir/conditions.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using namespace llvm::PatternMatch;

constexpr unsigned deepest = 4;

/// Null if the lane cannot be computed alone.
llvm::Value *laneOf(llvm::Value &vector, unsigned lane, llvm::IRBuilder<> &builder,
                    unsigned depth) {
  if (llvm::Value *known = llvm::findScalarElement(&vector, lane))
    return llvm::isa<llvm::UndefValue>(known) ? nullptr : known;
  const auto *operation = llvm::dyn_cast<llvm::BinaryOperator>(&vector);
  if (operation == nullptr || operation->isIntDivRem() || depth == deepest)
    return nullptr;
  llvm::Value *left = laneOf(*operation->getOperand(0), lane, builder, depth + 1);
  llvm::Value *right =
      left != nullptr ? laneOf(*operation->getOperand(1), lane, builder, depth + 1) : nullptr;
  return right != nullptr ? builder.CreateBinOp(operation->getOpcode(), left, right) : nullptr;
}

/// The vectoriser of straight code may take a counter's step along.
void scalariseLanes(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    llvm::Value *vector = nullptr;
    std::uint64_t lane = 0;
    if (!instruction.getType()->isIntegerTy() ||
        !match(&instruction, m_ExtractElt(m_Value(vector), m_ConstantInt(lane))) ||
        !llvm::isa<llvm::FixedVectorType>(vector->getType()) ||
        lane >= llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements())
      continue;
    llvm::IRBuilder<> builder(&instruction);
    if (llvm::Value *scalar = laneOf(*vector, lane, builder, 0))
      instruction.replaceAllUsesWith(scalar);
  }
}

/// What the value is whenever the condition has that truth. New code goes before `place`.
llvm::Value &given(llvm::Value &value, llvm::Value &condition, bool truth, llvm::Instruction &place,
                   unsigned depth = 0) {
  if (&value == &condition)
    return *llvm::ConstantInt::getBool(value.getContext(), truth);
  auto *step = llvm::dyn_cast<llvm::Instruction>(&value);
  if (step == nullptr || depth > deepest || step->getParent() != place.getParent() ||
      step->isIntDivRem() ||
      !llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::SelectInst, llvm::ICmpInst>(step))
    return value;
  llvm::SmallVector<llvm::Value *, 3> operands;
  for (llvm::Value *operand : step->operand_values())
    operands.push_back(&given(*operand, condition, truth, place, depth + 1));
  if (llvm::equal(operands, step->operand_values()))
    return value;
  if (llvm::Value *simple =
          llvm::simplifyInstructionWithOperands(step, operands, step->getDataLayout()))
    return *simple;
  llvm::Instruction *copy = step->clone();
  for (const auto [index, operand] : llvm::enumerate(operands))
    copy->setOperand(index, operand);
  copy->dropPoisonGeneratingFlags(); // It also runs on the trip on which the condition is
                                     // otherwise.
  copy->insertBefore(place.getIterator());
  return *copy;
}

/// Whether `stay` is `x < y`, which makes `x + 1 > y` false, and `x + 1` free of overflow.
bool isBelow(const Comparison &stay, const llvm::Value &x, const llvm::Value *y, bool isSigned) {
  const auto less = isSigned ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT;
  return (stay.predicate == less && stay.left == &x && (y == nullptr || stay.right == y)) ||
         (stay.predicate == llvm::CmpInst::getSwappedPredicate(less) && stay.right == &x &&
          (y == nullptr || stay.left == y));
}

/// Rust's `a..=b` steps only unless it is at its end, and then leaves by `end || next > b`.
void plainInclusiveRange(llvm::Loop &loop) {
  llvm::BasicBlock *latch = loop.getLoopLatch();
  auto *branch =
      latch != nullptr ? llvm::dyn_cast<llvm::BranchInst>(latch->getTerminator()) : nullptr;
  auto *either = branch != nullptr && branch->isConditional()
                     ? llvm::dyn_cast<llvm::SelectInst>(branch->getCondition())
                     : nullptr;
  llvm::Value *first = nullptr;
  llvm::Value *second = nullptr;
  const bool stays = branch != nullptr && branch->getSuccessor(0) == loop.getHeader();
  if (either == nullptr || either->getParent() != latch || !loop.isLoopExiting(latch) ||
      !(stays ? match(either, m_LogicalAnd(m_Value(first), m_Value(second)))
              : match(either, m_LogicalOr(m_Value(first), m_Value(second)))))
    return;
  for (llvm::PHINode &phi : loop.getHeader()->phis())
    phi.setIncomingValueForBlock(
        latch, &given(*phi.getIncomingValueForBlock(latch), *first, stays, *branch));
  llvm::Value *rest = &given(*second, *first, stays, *either);
  if (rest == second)
    return;
  for (const Comparison &test : conjunctsOf(*rest, stays))
    if (llvm::Value *x = nullptr;
        test.condition == rest && llvm::ICmpInst::isLE(test.predicate) &&
        match(test.left, m_Add(m_Value(x), m_One())) &&
        llvm::any_of(conjunctsOf(*first, stays), [&](const Comparison &each) {
          return isBelow(each, *x, test.right, llvm::ICmpInst::isSigned(test.predicate));
        })) {
      branch->setCondition(first);
      return;
    }
  either->setOperand(stays ? 1 : 2, rest);
}

/// A debug build of Rust checks `i + 1` for overflow, even just after `i < n`.
void dropIdleChecks(const llvm::Loop &loop, const llvm::DominatorTree &tree) {
  llvm::SmallVector<llvm::BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  for (llvm::BasicBlock *block : exiting) {
    auto *branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    llvm::Value *x = nullptr;
    if (branch == nullptr || !branch->isConditional())
      continue;
    llvm::Value *check = branch->getCondition();
    const bool isSigned = match(
        check,
        m_ExtractValue<1>(m_Intrinsic<llvm::Intrinsic::sadd_with_overflow>(m_Value(x), m_One())));
    if ((isSigned ||
         match(check, m_ExtractValue<1>(
                          m_Intrinsic<llvm::Intrinsic::uadd_with_overflow>(m_Value(x), m_One()))) ||
         match(check, m_SpecificICmp(llvm::CmpInst::ICMP_ULT, m_Add(m_Value(x), m_One()),
                                     m_Deferred(x)))) &&
        llvm::any_of(guardsOf(*block, tree, loop.getHeader()),
                     [&](const Comparison &each) { return isBelow(each, *x, nullptr, isSigned); }))
      branch->setCondition(llvm::ConstantInt::getFalse(block->getContext()));
  }
}

} // namespace

void undisguise(llvm::Function &function, Analyses &analyses) {
  if (analyses.loops.empty())
    return;
  scalariseLanes(function);
  for (llvm::Loop *loop : analyses.loops.getLoopsInPreorder()) {
    plainInclusiveRange(*loop);
    dropIdleChecks(*loop, analyses.dominators);
  }
  analyses.evolution.forgetAllLoops();
}

} // namespace scevd
