#include "analysis/cost/indvars_steps.h"
#include "analysis/cost/transforms.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include <map>

namespace scevd {
namespace {

/// A value that leaves a loop by one exit. It is noted before the pass starts, which may widen or
/// replace both the value and the phi that carries it out.
struct Leaver {
  const llvm::Instruction *original;
  llvm::WeakTrackingVH carrier;
  const llvm::BasicBlock *exiting;
};

/// The subject's instruction behind `value`, seen through the phis that LCSSA form has added.
const llvm::Instruction *originalBehind(const ScratchCopy &copy, const llvm::Value *value) {
  while (value != nullptr && copy.originalOf(*value) == nullptr) {
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(value);
    value = phi == nullptr ? nullptr : phi->hasConstantValue();
  }
  return value == nullptr ? nullptr : llvm::dyn_cast<llvm::Instruction>(copy.originalOf(*value));
}

std::vector<Leaver> leaversOf(const llvm::Loop &loop, const ScratchCopy &copy,
                              const Rehearsal::LoopAnalyses &analyses) {
  std::vector<Leaver> leavers;
  llvm::SmallVector<llvm::BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (llvm::BasicBlock *exit : exits)
    for (llvm::PHINode &phi : exit->phis())
      for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks())) {
        const auto *computed = llvm::dyn_cast<llvm::Instruction>(value.get());
        if (computed == nullptr || !loop.contains(computed) ||
            analyses.LI.getLoopFor(from) != &loop || !analyses.SE.isSCEVable(phi.getType()))
          continue;
        if (const llvm::Instruction *original = originalBehind(copy, computed))
          leavers.push_back({.original = original, .carrier = &phi, .exiting = from});
      }
  return leavers;
}

/// What now leaves in the value's place, if anything. Widening puts a `trunc` after a new phi.
llvm::Value *currentValue(const Leaver &leaver) {
  llvm::Value *carrier = leaver.carrier;
  while (const auto *narrowed = llvm::dyn_cast_or_null<llvm::TruncInst>(carrier))
    carrier = narrowed->getOperand(0);
  const auto *phi = llvm::dyn_cast_or_null<llvm::PHINode>(carrier);
  if (phi == nullptr || phi->getBasicBlockIndex(leaver.exiting) < 0)
    return nullptr;
  return phi->getIncomingValueForBlock(leaver.exiting);
}

/// The closed form that the pass would expand: the one that holds at every exit if it is safe, else
/// the one for this exit. Null if there is neither.
const llvm::SCEV *exitValueOf(llvm::Value &value, const llvm::BasicBlock &exiting,
                              const llvm::Loop &loop, llvm::SCEVExpander &expander) {
  llvm::ScalarEvolution &evolution = *expander.getSE();
  const auto ifClosed = [&](const llvm::SCEV *form) {
    return !llvm::isa<llvm::SCEVCouldNotCompute>(form) && evolution.isLoopInvariant(form, &loop)
               ? form
               : nullptr;
  };
  const llvm::SCEV *general = ifClosed(evolution.getSCEVAtScope(&value, loop.getParentLoop()));
  if (general != nullptr && expander.isSafeToExpand(general))
    return general;
  const llvm::SCEV *count = evolution.getExitCount(&loop, &exiting);
  const auto *recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(&value));
  if (llvm::isa<llvm::SCEVCouldNotCompute>(count) || recurrence == nullptr ||
      recurrence->getLoop() != &loop)
    return general;
  return ifClosed(recurrence->evaluateAtIteration(count, evolution));
}

/// Starts the test on what the loop calls `name`, or nothing if the loop is not listed.
std::optional<CostTest> namedTest(const Rehearsal &rehearsal, const llvm::Loop &loop,
                                  const char *subject, const std::string &name) {
  std::optional<CostTest> test = rehearsal.testOn(loop, subject);
  if (test) {
    test->key += ' ' + name;
    test->expansion.name = name;
  }
  return test;
}

llvm::Value *conditionOf(llvm::Value *block) {
  auto *branch =
      block != nullptr
          ? llvm::dyn_cast<llvm::BranchInst>(llvm::cast<llvm::BasicBlock>(block)->getTerminator())
          : nullptr;
  return branch != nullptr && branch->isConditional() ? branch->getCondition() : nullptr;
}

/// Measures the tests of one loop into a list.
struct LoopTester {
  Rehearsal &rehearsal;
  llvm::Loop &loop;
  Rehearsal::LoopAnalyses &analyses;
  IndVarsSteps &steps;
  std::vector<CostTest> &tests;

  /// Null if the loop is not listed.
  CostTest *add(const char *subject, const char *transform, const std::string &name,
                const llvm::SCEV *expression, const llvm::Instruction &point) const {
    std::optional<CostTest> test = namedTest(rehearsal, loop, subject, name);
    if (!test)
      return nullptr;
    test->expansion.transform = transform;
    rehearsal.measure(test->expansion, expression, loop, point, steps.expander(), analyses.TTI);
    return &tests.emplace_back(std::move(*test));
  }

  void exitValue(const Leaver &leaver) const {
    llvm::Value *value = currentValue(leaver);
    const llvm::SCEV *form =
        value == nullptr ? nullptr : exitValueOf(*value, *leaver.exiting, loop, steps.expander());
    if (form == nullptr)
      return;
    const llvm::Instruction *point = llvm::dyn_cast<llvm::Instruction>(value);
    if (point == nullptr || !loop.contains(point)) // An earlier step has moved it out already.
      point = leaver.exiting->getTerminator();
    const CostSubject &subject = rehearsal.copy().subject();
    if (CostTest *test = add("exitValue", "exit-value-rewriting", subject.nameOf(*leaver.original),
                             form, *point)) {
      test->key += ' ' + leaver.exiting->getName().str();
      test->expansion.range = subject.rangeOf(*leaver.original);
    }
  }

  void exitCounts() const {
    llvm::SmallVector<llvm::BasicBlock *> exits;
    loop.getExitingBlocks(exits);
    for (const llvm::BasicBlock *exiting : exits) {
      const llvm::SCEV *count = analyses.SE.getExitCount(&loop, exiting);
      if (!llvm::isa<llvm::SCEVCouldNotCompute>(count))
        add("exitCount", "exit-test-replacement", rehearsal.copy().nameOf(*exiting), count,
            pointBefore(loop, analyses.DT));
    }
  }

  /// The pass tests the user midway through `simplifyUsers`, when it may have seen more values
  /// than here. So the cost measured is an upper bound, and a replacement under less lowers it.
  void invariantUser(const llvm::Instruction &original, llvm::Instruction &user) const {
    const llvm::SCEV *form = analyses.SE.getSCEV(&user);
    if (!analyses.SE.isLoopInvariant(form, &loop))
      return;
    CostTest *test = add("value", "iv-user-replacement",
                         rehearsal.copy().subject().nameOf(original), form, user);
    if (test == nullptr)
      return;
    test->expansion.safe = steps.expander().isSafeToExpandAt(form, &pointBefore(loop, analyses.DT));
    steps.simplifyUsers();
    const llvm::Value *replacement = rehearsal.copy().copyOf(original);
    if (replacement != nullptr && loop.isLoopInvariant(replacement))
      test->expansion.cost = llvm::SCEVCheapExpansionBudget.getValue();
  }
};

} // namespace

std::vector<CostTest> exitTests(Rehearsal &rehearsal) {
  std::vector<CostTest> tests;
  std::map<const llvm::Loop *, std::vector<Leaver>> leavers;
  const auto visit = [&](llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses) {
    if (leavers.empty())
      for (const llvm::Loop *each : analyses.LI.getLoopsInPreorder())
        leavers[each] = leaversOf(*each, rehearsal.copy(), analyses);

    IndVarsSteps steps(loop, analyses);
    const LoopTester tester{rehearsal, loop, analyses, steps, tests};
    steps.simplifyUsers();
    for (const Leaver &leaver : leavers[&loop])
      tester.exitValue(leaver);
    steps.rewriteExitValues();
    tester.exitCounts();
    steps.deleteDeadCode();
  };
  rehearsal.visitLoops(visit, AfterVisit::RunIndVars);
  return tests;
}

std::set<std::string> replacedExitTests(Rehearsal &rehearsal) {
  struct Exit {
    std::string key;
    llvm::WeakVH block;
    llvm::WeakVH condition;
  };
  std::vector<Exit> exits;
  const auto visit = [&](llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses) {
    llvm::SmallVector<llvm::BasicBlock *> blocks;
    loop.getExitingBlocks(blocks);
    for (llvm::BasicBlock *block : blocks)
      if (auto test = namedTest(rehearsal, loop, "exitCount", rehearsal.copy().nameOf(*block));
          test && analyses.LI.getLoopFor(block) == &loop)
        exits.push_back({std::move(test->key), block, conditionOf(block)});
  };
  rehearsal.visitLoops(visit, AfterVisit::RunIndVarsOnLastToo);
  std::set<std::string> keys;
  for (const Exit &exit : exits)
    if (const llvm::Value *now = conditionOf(exit.block);
        now != nullptr && now != exit.condition && now->getName().starts_with("exitcond"))
      keys.insert(exit.key);
  return keys;
}

std::vector<CostTest> invariantUserTests(Rehearsal &rehearsal, const llvm::Instruction &user) {
  std::vector<CostTest> tests;
  const auto visit = [&](llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses) {
    auto *copy = llvm::dyn_cast_or_null<llvm::Instruction>(rehearsal.copy().copyOf(user));
    if (copy == nullptr || !tests.empty() || analyses.LI.getLoopFor(copy->getParent()) != &loop)
      return;
    IndVarsSteps steps(loop, analyses);
    LoopTester{rehearsal, loop, analyses, steps, tests}.invariantUser(user, *copy);
    steps.deleteDeadCode();
  };
  rehearsal.visitLoops(visit, AfterVisit::RunIndVars);
  return tests;
}

} // namespace scevd
