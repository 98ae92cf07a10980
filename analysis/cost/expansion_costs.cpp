#include "analysis/cost/costs.h"

#include "analysis/cost/transforms.h"
#include "analysis/ir/analyses.h"
#include "analysis/model/answer.h"
#include "analysis/program/world.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <map>
#include <set>

namespace scevd {
namespace {

/// Limits on the search below. A test still open then keeps the cost that was last measured.
constexpr unsigned mostRehearsals = 12;
constexpr std::uint32_t highestRehearsedBudget = 64;

enum class Budgets : std::uint8_t { Every, MeasuredCosts };

/// Puts the process's budget back when it ends.
auto keepBudget() {
  return llvm::scope_exit([saved = llvm::SCEVCheapExpansionBudget.getValue()] {
    llvm::SCEVCheapExpansionBudget = saved;
  });
}

/// Finds the least budget at which each test passes.
///
/// That can differ from the cost measured in any one run, because the budget also decides what the
/// pass has already done to the function. So the pass is rehearsed under rising budgets.
std::vector<CostTest> atLeastBudgets(const CostSubject &subject, const CostTarget &target,
                                     llvm::function_ref<std::vector<CostTest>(Rehearsal &)> play,
                                     Budgets budgets) {
  const auto restore = keepBudget();
  llvm::MapVector<std::string, CostTest, std::map<std::string, unsigned>> tests;
  std::set<std::string> passed;
  std::uint32_t budget = 0;
  for (unsigned round = 0; round < mostRehearsals && budget <= highestRehearsedBudget; ++round) {
    llvm::SCEVCheapExpansionBudget = budget;
    Rehearsal rehearsal(subject, target);
    std::uint32_t next = highestRehearsedBudget + 1;
    for (CostTest &test : play(rehearsal)) {
      if (passed.contains(test.key))
        continue;
      std::optional<std::uint32_t> &cost = test.expansion.cost;
      if (cost && *cost <= budget) {
        cost = budget;
        passed.insert(test.key);
      } else if (cost) {
        next = std::min(next, budgets == Budgets::Every ? budget + 1 : *cost);
      }
      tests[test.key] = test;
    }
    budget = next;
  }
  const auto found = llvm::make_second_range(tests);
  return {found.begin(), found.end()};
}

/// Just before it tests an exit's count, `indvars` tries to fold the exit, in steps that cannot be
/// called. They may show ScalarEvolution a value that makes the count cheaper. So the real pass is
/// run just under each cost, and lowers it if it replaces the test even there.
void lowerToRealPass(std::vector<CostTest> &tests, const CostSubject &subject,
                     const CostTarget &target) {
  const auto restore = keepBudget();
  std::uint32_t tried = highestRehearsedBudget + 1;
  for (unsigned round = 0; round < mostRehearsals; ++round) {
    std::uint32_t highest = 0;
    for (const CostTest &test : tests)
      if (const std::uint32_t cost = test.expansion.cost.value_or(0);
          test.expansion.subject == "exitCount" && cost <= tried)
        highest = std::max(highest, cost);
    if (highest == 0)
      return;
    llvm::SCEVCheapExpansionBudget = tried = highest - 1;
    Rehearsal rehearsal(subject, target);
    const std::set<std::string> replaced = replacedExitTests(rehearsal);
    for (CostTest &test : tests)
      if (test.expansion.cost > tried && replaced.contains(test.key))
        test.expansion.cost = tried;
  }
}

/// Loops in the order of their headers; in each, counts before values.
void sortForReading(std::vector<CostTest> &tests, const llvm::Function &function) {
  llvm::DenseMap<const llvm::BasicBlock *, std::size_t> place;
  for (const llvm::BasicBlock &block : function)
    place.try_emplace(&block, place.size());
  std::multimap<std::pair<std::size_t, bool>, CostTest> sorted;
  for (const CostTest &test : tests)
    sorted.emplace(std::pair(place.lookup(test.header), test.expansion.subject == "exitValue"),
                   test);
  llvm::copy(llvm::make_second_range(sorted), tests.begin());
}

/// A value that leaves by several exits is mostly the same at each.
void dropRepeats(std::vector<CostTest> &tests) {
  const auto identity = [](const Expansion &test) {
    return std::tuple(test.loop, test.subject, test.name, test.expression, test.cost);
  };
  std::set<decltype(identity({}))> seen;
  std::erase_if(
      tests, [&](const CostTest &test) { return !seen.insert(identity(test.expansion)).second; });
}

std::vector<CostTest> loopTests(const CostSubject &subject, const CostTarget &target,
                                Tester tester) {
  std::vector<CostTest> tests;
  if (tester != Tester::Unroller) {
    Rehearsal counting(subject, target);
    tests = backedgeCountTests(counting);
  }
  if (tester != Tester::IndVars) {
    Rehearsal unrolling(subject, target);
    llvm::append_range(tests, unrollerTests(unrolling));
  }
  if (tester != Tester::Unroller) {
    llvm::append_range(tests, atLeastBudgets(subject, target, exitTests, Budgets::MeasuredCosts));
    lowerToRealPass(tests, subject, target);
  }
  sortForReading(tests, subject.function);
  dropRepeats(tests);
  return tests;
}

/// LLVM's test wants a loop, only to look for values in its exit conditions. This one has none.
llvm::Loop &placeholderLoop(llvm::Function &function, llvm::LoopInfo &loops) {
  llvm::BasicBlock *block = llvm::BasicBlock::Create(function.getContext(), "", &function);
  llvm::IRBuilder<>(block).CreateUnreachable();
  llvm::Loop *loop = loops.AllocateLoop();
  loop->addBlockEntry(block);
  loops.addTopLevelLoop(loop);
  return *loop;
}

/// What it costs to compute a value again where it stands, for one that no transform would test.
CostTest testInPlace(const CostSubject &subject, const CostTarget &target,
                     const llvm::Value &original) {
  Rehearsal rehearsal(subject, target);
  llvm::Function &function = rehearsal.copy().function();
  Analyses analyses(function);
  llvm::Value *value = rehearsal.copy().copyOf(original);
  const llvm::Instruction *point = llvm::dyn_cast<llvm::Instruction>(value);
  if (point == nullptr)
    point = &function.getEntryBlock().front();

  llvm::Loop *loop = analyses.loops.getLoopFor(point->getParent());
  CostTest test{.expansion = {.subject = "value"}};
  if (loop != nullptr)
    test = rehearsal.testOn(*loop, "value").value_or(test);
  else
    loop = &placeholderLoop(function, analyses.loops);
  test.expansion.name = subject.nameOf(original);
  llvm::SCEVExpander expander(analyses.evolution, "value");
  rehearsal.measure(test.expansion, analyses.evolution.getSCEV(value), *loop, *point, expander,
                    target.costModel(function));
  return test;
}

std::vector<CostTest> valueTests(const CostSubject &subject, const CostTarget &target,
                                 const llvm::Value &value) {
  if (!value.getType()->isIntOrPtrTy() || !llvm::isa<llvm::Instruction, llvm::Argument>(value))
    throw BadQuestion(subject.nameOf(value) +
                      " has no expansion cost: only a function's integers and pointers do");
  if (const auto *user = llvm::dyn_cast<llvm::Instruction>(&value)) {
    const auto play = [&](Rehearsal &rehearsal) { return invariantUserTests(rehearsal, *user); };
    std::vector<CostTest> tests = atLeastBudgets(subject, target, play, Budgets::Every);
    if (!tests.empty())
      return tests;
  }
  return {testInPlace(subject, target, value)};
}

} // namespace

std::vector<Expansion> expansionCosts(const CostSubject &subject, const Question &question,
                                      llvm::Value *value, Tester tester) {
  const CostTarget target(subject.function, question);
  std::vector<CostTest> tests;
  if (value != nullptr)
    tests = valueTests(subject, target, *value);
  else if (hasCycle(subject.function))
    tests = loopTests(subject, target, tester);

  std::vector<Expansion> expansions;
  for (CostTest &test : tests) {
    Expansion &expansion = expansions.emplace_back(std::move(test.expansion));
    expansion.budget = question.budget.value_or(llvm::SCEVCheapExpansionBudget.getValue());
    expansion.highCost = !expansion.cost || *expansion.cost > expansion.budget;
    expansion.target = target.triple();
    expansion.cpu = target.cpu();
  }
  return expansions;
}

} // namespace scevd
