#include "analysis/cost/transforms.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopPeel.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace scevd {
namespace {

/// Asks what the unroller has asked by the time of its test. That shows ScalarEvolution the values
/// in the loop's guards and conditions, and a value that it has seen is free.
void askAsUnroller(llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses) {
  llvm::ScalarEvolution &evolution = analyses.SE;
  llvm::SmallVector<llvm::BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  for (const llvm::BasicBlock *exiting : exits) {
    evolution.getSmallConstantTripCount(&loop, exiting);
    evolution.getSmallConstantTripMultiple(&loop, exiting);
  }
  evolution.getSmallConstantMaxTripCount(&loop);
  auto peeling =
      llvm::gatherPeelingPreferences(&loop, evolution, analyses.TTI, std::nullopt, std::nullopt);
  llvm::computePeelCount(&loop, /*LoopSize=*/1, peeling, /*TripCount=*/0, analyses.DT, evolution,
                         analyses.TTI, &analyses.AC);
}

/// The unroller counts to the latch's exit and ignores the others. Where that has no count it makes
/// no test, and the loop's own count stands in.
const llvm::SCEV *unrollerTripCount(llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses) {
  askAsUnroller(loop, analyses);
  llvm::ScalarEvolution &evolution = analyses.SE;
  const llvm::SCEV *backedges = evolution.getCouldNotCompute();
  if (const llvm::BasicBlock *latch = loop.getLoopLatch())
    backedges = evolution.getExitCount(&loop, latch);
  if (llvm::isa<llvm::SCEVCouldNotCompute>(backedges))
    backedges = evolution.getBackedgeTakenCount(&loop);
  if (llvm::isa<llvm::SCEVCouldNotCompute>(backedges))
    return backedges;
  return evolution.getAddExpr(backedges, evolution.getOne(backedges->getType()));
}

const llvm::SCEV *backedgeCount(llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses) {
  return analyses.SE.getBackedgeTakenCount(&loop);
}

std::vector<CostTest> countTests(
    Rehearsal &rehearsal, const std::string &subject, const std::optional<std::string> &transform,
    llvm::function_ref<const llvm::SCEV *(llvm::Loop &, Rehearsal::LoopAnalyses &)> countOf) {
  std::vector<CostTest> tests;
  rehearsal.visitLoops([&](llvm::Loop &loop, Rehearsal::LoopAnalyses &analyses) {
    const llvm::SCEV *count = countOf(loop, analyses);
    std::optional<CostTest> test = rehearsal.testOn(loop, subject);
    if (!test || llvm::isa<llvm::SCEVCouldNotCompute>(count))
      return;
    test->expansion.transform = transform;
    llvm::SCEVExpander expander(analyses.SE, "count");
    rehearsal.measure(test->expansion, count, loop, pointBefore(loop, analyses.DT), expander,
                      analyses.TTI);
    tests.push_back(std::move(*test));
  });
  return tests;
}

} // namespace

std::vector<CostTest> backedgeCountTests(Rehearsal &rehearsal) {
  return countTests(rehearsal, "backedgeTakenCount", std::nullopt, backedgeCount);
}

std::vector<CostTest> unrollerTests(Rehearsal &rehearsal) {
  return countTests(rehearsal, "tripCount", "runtime-unrolling", unrollerTripCount);
}

} // namespace scevd
