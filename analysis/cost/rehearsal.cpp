#include "analysis/cost/rehearsal.h"

#include "analysis/ir/notation.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace scevd {
namespace {

struct VisitingPass : llvm::PassInfoMixin<VisitingPass> {
  Rehearsal::Visitor visit;
  AfterVisit after;

  llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &manager,
                              Rehearsal::LoopAnalyses &analyses, llvm::LPMUpdater &updater) const {
    visit(loop, analyses);
    // The pass manager ends with the first of LoopInfo's loops.
    if (after == AfterVisit::RunIndVarsOnLastToo ||
        (after == AfterVisit::RunIndVars && &loop != *analyses.LI.begin()))
      llvm::IndVarSimplifyPass().run(loop, manager, analyses, updater);
    return llvm::getLoopPassPreservedAnalyses();
  }
};

template <typename... Analysis, typename Manager> void registerAnalyses(Manager &manager) {
  (manager.registerPass([] { return Analysis(); }), ...);
}

/// The least budget that `isTooLow` accepts. LLVM's test only says yes or no, but is monotonic.
std::optional<std::uint32_t> leastBudget(llvm::function_ref<bool(std::uint32_t)> isTooLow) {
  std::uint32_t low = 0;
  std::uint32_t high = std::numeric_limits<std::uint32_t>::max();
  if (isTooLow(high))
    return std::nullopt;
  while (low < high) {
    // Costs are mostly small, so climb from below until the middle is nearer.
    const std::uint32_t guess = low + std::min(low, (high - low) / 2);
    if (isTooLow(guess))
      low = guess + 1;
    else
      high = guess;
  }
  return low;
}

} // namespace

void Rehearsal::visitLoops(Visitor visit, AfterVisit after) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  registerAnalyses<llvm::PassInstrumentationAnalysis, llvm::ShouldRunExtraSimpleLoopUnswitch>(
      loops);
  registerAnalyses<llvm::PassInstrumentationAnalysis, llvm::AAManager, llvm::AssumptionAnalysis,
                   llvm::DominatorTreeAnalysis, llvm::LoopAnalysis, llvm::MemorySSAAnalysis,
                   llvm::ScalarEvolutionAnalysis, llvm::TargetLibraryAnalysis>(functions);
  functions.registerPass([&] {
    return llvm::TargetIRAnalysis(
        [&](const llvm::Function &function) { return copy_.target().costModel(function); });
  });
  functions.registerPass([&] { return llvm::LoopAnalysisManagerFunctionProxy(loops); });
  loops.registerPass([&] { return llvm::FunctionAnalysisManagerLoopProxy(functions); });

  llvm::createFunctionToLoopPassAdaptor(VisitingPass{.visit = visit, .after = after})
      .run(copy_.function(), functions);
}

std::optional<CostTest> Rehearsal::testOn(const llvm::Loop &loop, std::string subject) const {
  // Simplifying can split a loop with several back edges in two. The new header leads to the old.
  const llvm::BasicBlock *block = loop.getHeader();
  while (block != nullptr && copy_.originalOf(*block) == nullptr)
    block = block->getUniqueSuccessor();
  if (block == nullptr)
    return std::nullopt;
  const auto *header = llvm::cast<llvm::BasicBlock>(copy_.originalOf(*block));
  std::optional<std::string> id = copy_.subject().loopId(*header);
  if (!id)
    return std::nullopt;
  std::string key = loop.getHeader()->getName().str() + ' ' + subject;
  return CostTest{.expansion = {.loop = std::move(*id), .subject = std::move(subject)},
                  .header = header,
                  .key = std::move(key)};
}

void Rehearsal::measure(Expansion &expansion, const llvm::SCEV *expression, llvm::Loop &loop,
                        const llvm::Instruction &point, llvm::SCEVExpander &expander,
                        const llvm::TargetTransformInfo &model) const {
  expansion.expression =
      ScratchCopy::withOriginalNumbers(llvmNotation(expression, expansion.truncated).value_or(""));
  expansion.insertionBlock = copy_.nameOf(*point.getParent());
  if (const llvm::Value *original = copy_.originalOf(point))
    expansion.range = copy_.subject().rangeOf(*llvm::cast<llvm::Instruction>(original));

  expansion.cost = leastBudget([&](std::uint32_t budget) {
    return expander.isHighCostExpansion(expression, &loop, budget, &model, &point);
  });
  expansion.safe = expander.isSafeToExpand(expression);
}

llvm::Instruction &pointBefore(const llvm::Loop &loop, const llvm::DominatorTree &dominators) {
  return *dominators.getNode(loop.getHeader())->getIDom()->getBlock()->getTerminator();
}

} // namespace scevd
