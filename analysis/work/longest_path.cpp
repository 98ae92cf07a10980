#include "analysis/work/longest_path.h"

#include "analysis/work/amount.h"

#include <llvm/IR/Instructions.h>

namespace scevd {
namespace {

struct Rest {
  Expr most;
  /// Absent if no path from there goes on normally.
  std::optional<Expr> usual;
  bool areAlike = true;
};

struct Way {
  const llvm::BasicBlock *to = nullptr;
  bool isThrown = false;
};

llvm::SmallVector<Way, 4> waysFrom(const llvm::BasicBlock &block, const llvm::Loop *loop,
                                   const llvm::LoopInfo &loops) {
  llvm::SmallVector<Way, 4> ways;
  if (const llvm::Loop *inner = loops.getLoopFor(&block); inner != loop) {
    llvm::SmallVector<llvm::BasicBlock *> exits;
    inner->getUniqueExitBlocks(exits);
    for (const llvm::BasicBlock *exit : exits)
      ways.push_back({exit, exit->isEHPad()});
  } else {
    for (const llvm::BasicBlock *next : llvm::successors(&block))
      ways.push_back({next, next->isEHPad()});
  }
  for (Way &way : ways)
    if (loop != nullptr && (way.to == loop->getHeader() || !loop->contains(way.to)))
      way.to = nullptr;
  return ways;
}

} // namespace

LongestPath longestPath(const llvm::BasicBlock &start, const llvm::Loop *loop,
                        const llvm::LoopInfo &loops, const Weights &weights) {
  if (weights.empty())
    return {};
  std::map<const llvm::BasicBlock *, Rest> rests{{nullptr, {0, 0}}};
  for (llvm::SmallVector<const llvm::BasicBlock *> pending{&start}; !pending.empty();) {
    const llvm::BasicBlock *block = pending.back();
    const llvm::SmallVector<Way, 4> ways = waysFrom(*block, loop, loops);
    const std::size_t waiting = pending.size();
    for (const Way &way : ways)
      if (!rests.contains(way.to))
        pending.push_back(way.to);
    if (pending.size() > waiting)
      continue;
    pending.pop_back();
    Rest rest;
    if (llvm::isa<llvm::ReturnInst>(block->getTerminator()))
      rest.usual = 0;
    for (const Way &way : ways) {
      const Rest &next = rests.at(way.to);
      rest.most = greaterOf(rest.most, next.most);
      if (way.isThrown || !next.usual)
        continue;
      rest.areAlike =
          rest.areAlike && next.areAlike && rest.usual.value_or(*next.usual) == *next.usual;
      rest.usual = next.usual;
    }
    if (const auto weight = weights.find(block); weight != weights.end()) {
      rest.most = rest.most + weight->second;
      if (rest.usual)
        rest.usual = *rest.usual + weight->second;
    }
    rests.try_emplace(block, std::move(rest));
  }
  const Rest &all = rests.at(&start);
  return {all.most, all.areAlike && all.usual == all.most};
}

} // namespace scevd
