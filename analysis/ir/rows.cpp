#include "analysis/ir/rows.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace scevd {

llvm::DenseMap<const llvm::Loop *, unsigned> placesInRow(const Analyses &analyses) {
  llvm::DenseMap<const llvm::Loop *, unsigned> places;
  llvm::DenseMap<const llvm::DomTreeNode *, unsigned> entered;
  for (const llvm::DomTreeNode *node : llvm::depth_first(analyses.dominators.getRootNode())) {
    unsigned count = entered.lookup(node->getIDom());
    if (analyses.loops.isLoopHeader(node->getBlock()))
      places[analyses.loops.getLoopFor(node->getBlock())] = count++;
    entered[node] = count;
  }
  return places;
}

void breakLongRows(Analyses &analyses) {
  constexpr unsigned longestWhole = 64;
  constexpr unsigned spacing = 16;
  const auto loops = analyses.loops.getLoopsInPreorder();
  if (loops.size() <= longestWhole)
    return;
  const auto places = placesInRow(analyses);
  llvm::DomTreeUpdater updater(analyses.dominators, llvm::DomTreeUpdater::UpdateStrategy::Lazy);
  for (const llvm::Loop *loop : loops)
    if (llvm::BasicBlock *before = loop->getLoopPreheader();
        before != nullptr && places.at(loop) >= longestWhole && places.at(loop) % spacing == 0)
      llvm::SplitBlockAndInsertIfThen(llvm::ConstantInt::getTrue(before->getContext()),
                                      before->getTerminator(), /*Unreachable=*/false, nullptr,
                                      &updater, &analyses.loops);
}

} // namespace scevd
