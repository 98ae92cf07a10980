// The loops and irreducible cycles of a function, and where they lie in its text.

#include "analysis/input/ir/ir_origin.h"
#include "analysis/input/ir/roles.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/CycleInfo.h>

namespace scevd {
namespace {

/// A loop or an irreducible cycle.
struct Region {
  const llvm::BasicBlock *header;
  llvm::SmallVector<const llvm::BasicBlock *> blocks;
  /// The other ways in; none for a loop.
  llvm::SmallVector<const llvm::BasicBlock *> sideEntries;
  std::optional<std::size_t> parent;
};

using BlockOrder = llvm::DenseMap<const llvm::BasicBlock *, unsigned>;

void addIrreducible(const llvm::Cycle &cycle, const BlockOrder &order,
                    std::vector<Region> &regions) {
  if (!cycle.isReducible()) {
    llvm::SmallVector<const llvm::BasicBlock *> entries(cycle.entries());
    std::ranges::sort(entries, {}, [&](const auto *block) { return order.lookup(block); });
    regions.push_back({entries.front(),
                       llvm::SmallVector<const llvm::BasicBlock *>(cycle.blocks()),
                       {entries.begin() + 1, entries.end()}});
  }
  for (const llvm::Cycle *child : cycle.children())
    addIrreducible(*child, order, regions);
}

/// Largest first, each with the smallest region around it as its parent.
std::vector<Region> regionsOf(llvm::Function &function, const llvm::LoopInfo &loops,
                              const BlockOrder &order) {
  std::vector<Region> regions;
  llvm::CycleInfo cycles;
  cycles.compute(function);
  for (const llvm::Cycle *cycle : cycles.toplevel_cycles())
    addIrreducible(*cycle, order, regions);
  for (const llvm::Loop *loop : loops.getLoopsInPreorder())
    regions.push_back(
        {loop->getHeader(), llvm::SmallVector<const llvm::BasicBlock *>(loop->blocks())});
  std::ranges::sort(regions, std::greater(),
                    [](const Region &region) { return region.blocks.size(); });

  llvm::DenseMap<const llvm::BasicBlock *, std::size_t> innermost;
  for (auto [index, region] : llvm::enumerate(regions)) {
    if (const auto around = innermost.find(region.header); around != innermost.end())
      region.parent = around->second;
    std::ranges::sort(region.blocks, {}, [&](const auto *block) { return order.lookup(block); });
    for (const llvm::BasicBlock *block : region.blocks)
      innermost[block] = index;
  }
  return regions;
}

} // namespace

std::optional<Range> IrOrigin::headOf(const llvm::BasicBlock &header) const {
  std::optional<Range> range = rangeOf(header);
  const std::optional<Range> first = rangeOf(header.front());
  if (!range || (first && first->start == range->start))
    return first;
  const std::string_view text = line(range->start.line);
  const std::size_t start = range->start.character;
  const std::size_t colon = text.find(':', text[start] == '"' ? text.find('"', start + 1) : start);
  range->end = {range->start.line,
                static_cast<std::uint32_t>(std::min(colon, text.size() - 1) + 1)};
  return range;
}

void IrOrigin::place(Loop &loop, const llvm::BasicBlock &header,
                     llvm::ArrayRef<const llvm::BasicBlock *> blocks) const {
  loop.label = nameOf(header);
  loop.head = headOf(header);
  loop.range = rangeOf(header);
  const llvm::BasicBlock *previous = nullptr;
  for (const llvm::BasicBlock *block : blocks) {
    const std::optional<Range> range = rangeOf(*block);
    if (!range || !loop.range)
      continue;
    if (previous != nullptr && previous->getNextNode() == block)
      loop.spans.back().end = range->end;
    else
      loop.spans.push_back(*range);
    previous = block;
    loop.range->end = std::max(loop.range->end, range->end);
    if (llvm::is_contained(llvm::successors(block), &header))
      if (const std::optional<Range> branch = rangeOf(*block->getTerminator()))
        loop.backEdges.push_back(*branch);
  }
}

bool IrOrigin::mayHaveLoops() const {
  llvm::SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> backEdges;
  llvm::FindFunctionBackedges(function_, backEdges);
  return !backEdges.empty();
}

std::vector<Site> IrOrigin::sites(const llvm::LoopInfo &loops) const {
  BlockOrder order;
  for (const auto [index, block] : llvm::enumerate(function_))
    order[&block] = index;
  const std::vector<Region> regions = regionsOf(function_, loops, order);
  std::multimap<std::optional<std::size_t>, std::size_t> children;
  auto byText = llvm::to_vector(llvm::seq(regions.size()));
  std::ranges::sort(byText, {},
                    [&](std::size_t index) { return order.lookup(regions[index].header); });
  for (const std::size_t index : byText)
    children.emplace(regions[index].parent, index);

  std::vector<Site> sites;
  const std::function<void(std::optional<std::size_t>, const Site &)> list =
      [&](std::optional<std::size_t> parent, const Site &inherited) {
        for (const auto &[_, index] : llvm::make_range(children.equal_range(parent))) {
          const Region &region = regions[index];
          Site site = inherited;
          site.loop.id = std::string(name_) + "#" + std::to_string(sites.size());
          const Site forChildren{.loop = {.parent = site.loop.id, .depth = site.loop.depth + 1},
                                 .hasTotal = site.hasTotal && region.sideEntries.empty()};
          place(site.loop, *region.header, region.blocks);
          if (region.sideEntries.empty()) {
            site.header = region.header;
            site.loop.role = roleOf(*loops.getLoopFor(region.header), loops);
          } else {
            site.loop.tripCount.reasons = {
                {Code::Irreducible,
                 "The cycle can be entered at " + nameOf(*region.header) + " and at " +
                     nameOf(*region.sideEntries.front()) + ", so LLVM sees no loop.",
                 headOf(*region.sideEntries.front())}};
          }
          sites.push_back(std::move(site));
          list(index, forChildren);
        }
      };
  list(std::nullopt, {.hasTotal = true});
  return sites;
}

} // namespace scevd
