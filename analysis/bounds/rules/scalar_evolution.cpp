// ScalarEvolution's own exit counts. They cover what the other rules do not: quadratic and modular
// equations, short loops that it simply runs, and bounds from the range of a changing limit.
//
// The working copy promises no progress, so they rest on nothing but the flags of the
// instructions. ScalarEvolution does not say which it used, so each flag is a premise.

#include "analysis/bounds/rules/floating_point.h"
#include "analysis/bounds/rules/rules.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Operator.h>

namespace scevd {
namespace {

std::optional<Premise::Kind> promiseOf(const llvm::Instruction &instruction) {
  if (const auto *gep = llvm::dyn_cast<llvm::GEPOperator>(&instruction))
    return gep->isInBounds() ? std::optional(Premise::Kind::InBounds) : std::nullopt;
  const auto *operation = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&instruction);
  if (operation != nullptr && operation->hasNoSignedWrap())
    return Premise::Kind::NoSignedOverflow;
  if (operation != nullptr && operation->hasNoUnsignedWrap())
    return Premise::Kind::NoUnsignedOverflow;
  return std::nullopt;
}

/// One premise for each kind of flag on the way to the test.
Premises premisesOf(const llvm::Loop &loop, const ExitTest &test, const MemoryNotes &memory) {
  Premises premises;
  if (const llvm::LoadInst *load = memory.restsOnTypes.lookup(&test.place()))
    premises.add({Premise::Kind::StrictAliasing, load});
  llvm::SmallVector<const llvm::Value *> pending{&test.place()};
  llvm::SmallPtrSet<const llvm::Value *, 16> seen;
  while (!pending.empty()) {
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(pending.pop_back_val());
    if (instruction == nullptr || !loop.contains(instruction) ||
        llvm::isa<llvm::LoadInst>(instruction) || !seen.insert(instruction).second)
      continue;
    const std::optional<Premise::Kind> kind = promiseOf(*instruction);
    if (kind && llvm::none_of(premises, [&](const Premise &each) { return each.kind == kind; }))
      premises.add({*kind, instruction});
    llvm::append_range(pending, instruction->operand_values());
  }
  return premises;
}

} // namespace

std::vector<Limit> limitsByScalarEvolution(const llvm::Loop &loop, const ExitTest &test,
                                           Lifter &lifter) {
  using Evolution = llvm::ScalarEvolution;
  Evolution &evolution = lifter.copy().analyses().evolution;
  if (test.stay && (lifter.isForeseen(*test.stay->left) || lifter.isForeseen(*test.stay->right)))
    return {};
  const llvm::SCEV *exact = nullptr;
  const llvm::SCEV *most = nullptr;
  if (test.wholeBranch) {
    exact = evolution.getExitCount(&loop, test.block);
    most = evolution.getExitCount(&loop, test.block, Evolution::ConstantMaximum);
  } else if (test.stay && test.stay->condition != nullptr) {
    const Evolution::ExitLimit limit = evolution.computeExitLimitFromCond(
        &loop, test.stay->condition, !test.stay->truth, /*ControlsOnlyExit=*/false);
    exact = limit.ExactNotTaken;
    most = limit.ConstantMaxNotTaken;
  } else {
    return {};
  }

  // It runs short loops with the default arithmetic, whatever the code's own.
  const bool ranFloats = hasLooseFloats(*test.block->getTerminator(), &loop);
  std::vector<Limit> limits;
  for (const auto &[kind, count] :
       {std::pair{Limit::Kind::Exactly, exact}, std::pair{Limit::Kind::WithinRange, most}}) {
    if (llvm::isa<llvm::SCEVCouldNotCompute>(count) ||
        (ranFloats && llvm::isa<llvm::SCEVConstant>(count)))
      continue;
    Premises premises = premisesOf(loop, test, lifter.copy().memory());
    const std::optional<Expr> passes = lifter.lift(*count, Sign::Unsigned, premises);
    if (passes && lifter.isFixed(*passes))
      limits.push_back(
          {kind, *passes, premises, {"scalar-evolution", "LLVM's ScalarEvolution solves it"}});
  }
  return limits;
}

} // namespace scevd
