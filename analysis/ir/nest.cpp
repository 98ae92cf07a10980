#include "analysis/ir/nest.h"

#include <llvm/Analysis/LoopIterator.h>

namespace scevd {

llvm::SmallSetVector<llvm::BasicBlock *, 16> Nest::blocks(const llvm::LoopInfo &loops) const {
  llvm::SmallSetVector<llvm::BasicBlock *, 16> all;
  const auto addInOrder = [&](const llvm::Loop &part) {
    llvm::LoopBlocksRPO order(const_cast<llvm::Loop *>(&part));
    order.perform(&loops);
    all.insert(order.begin(), order.end());
  };
  addInOrder(*loop);
  if (tail == nullptr)
    return all;
  for (llvm::SmallVector<llvm::BasicBlock *> later{tail->getHeader()}; !later.empty();)
    for (llvm::BasicBlock *before : llvm::predecessors(later.pop_back_val()))
      if (!tail->contains(before) && all.insert(before))
        later.push_back(before);
  addInOrder(*tail);
  return all;
}

} // namespace scevd
