#pragma once

#include "analysis/cost/scratch_copy.h"

#include <llvm/Analysis/LoopAnalysisManager.h>

namespace llvm {
class SCEVExpander;
} // namespace llvm

namespace scevd {

/// One cost test, as seen in one rehearsal.
struct CostTest {
  /// Lacks what depends on the question: the budget, the verdict and the target.
  Expansion expansion;
  /// The subject's header of the loop; null outside loops.
  const llvm::BasicBlock *header = nullptr;
  /// Tells apart the tests of one loop, and is the same in every rehearsal.
  std::string key;
};

/// What becomes of each loop once it has been visited.
enum class AfterVisit : std::uint8_t {
  Nothing,
  /// For the sake of the loops after it, so the last is spared.
  RunIndVars,
  RunIndVarsOnLastToo,
};

/// A loop pass, played on a scratch copy under LLVM's own pass manager. So loops are in simplified
/// and LCSSA form, come in the pass's order, and share one ScalarEvolution that starts fresh.
class Rehearsal {
public:
  using LoopAnalyses = llvm::LoopStandardAnalysisResults;
  using Visitor = llvm::function_ref<void(llvm::Loop &, LoopAnalyses &)>;

  Rehearsal(const CostSubject &subject, const CostTarget &target) : copy_(subject, target) {}

  [[nodiscard]] ScratchCopy &copy() { return copy_; }
  void visitLoops(Visitor visit, AfterVisit after = AfterVisit::Nothing);

  /// Starts a test on `loop`, or nothing if the loop is not listed.
  [[nodiscard]] std::optional<CostTest> testOn(const llvm::Loop &loop, std::string subject) const;
  /// Fills in the expression and its cost at `point`. It must not be could-not-compute.
  void measure(Expansion &expansion, const llvm::SCEV *expression, llvm::Loop &loop,
               const llvm::Instruction &point, llvm::SCEVExpander &expander,
               const llvm::TargetTransformInfo &model) const;

private:
  ScratchCopy copy_;
};

/// The end of the preheader. A loop entered by `indirectbr` has none, and gets the nearest point
/// that dominates it.
llvm::Instruction &pointBefore(const llvm::Loop &loop, const llvm::DominatorTree &dominators);

} // namespace scevd
