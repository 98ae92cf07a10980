#include "analysis/system/scan.h"

#include "analysis/ir/strings.h"
#include "analysis/ir/working_copy.h"
#include "analysis/system/slice.h"

#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using Values = llvm::SmallSetVector<llvm::Value *, 16>;

struct Region {
  Nest nest;
  llvm::SmallSetVector<llvm::BasicBlock *, 16> blocks;

  [[nodiscard]] bool makes(const llvm::Value &value) const {
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    return instruction != nullptr &&
           blocks.contains(const_cast<llvm::BasicBlock *>(instruction->getParent()));
  }
};

bool isComputedIn(const llvm::Value &value, const Region &region) {
  return region.makes(value) && (isDerived(value) || llvm::isa<llvm::PHINode>(value));
}

/// All that the region computes an address from, by sums and joins. None if they are too many.
Values partsOf(llvm::Value &address, const Region &region) {
  constexpr std::size_t mostParts = 200;
  Values parts;
  parts.insert(&address);
  for (std::size_t next = 0; next < parts.size(); ++next) {
    if (next == mostParts)
      return {};
    if (isComputedIn(*parts[next], region))
      parts.insert_range(llvm::cast<llvm::User>(parts[next])->operand_values());
  }
  return parts;
}

/// The one counter of the region among the parts. Null if there are more.
llvm::PHINode *cursorIn(const Values &parts, const Region &region) {
  return llvm::find_singleton<llvm::PHINode>(parts, [&](llvm::Value *part, bool) {
    auto *phi = llvm::dyn_cast<llvm::PHINode>(part);
    return phi != nullptr && phi->getParent() == region.nest.loop->getHeader() ? phi : nullptr;
  });
}

/// The pointer that the region is given, if no other leads the address into another object.
llvm::Value *baseIn(const Values &parts, const Region &region) {
  auto *base = llvm::find_singleton<llvm::Value>(parts, [&](llvm::Value *part, bool) {
    return part->getType()->isPointerTy() && !isComputedIn(*part, region) ? part : nullptr;
  });
  return base != nullptr && !region.makes(*base) ? base : nullptr;
}

/// The constant in `z[1]`, `z[i + 1]` or `*++z`.
Int offsetOf(llvm::Value &value) {
  using namespace llvm::PatternMatch;
  llvm::Value *part = nullptr;
  const llvm::APInt *added = nullptr;
  if (match(&value, m_APInt(added)))
    return toInt(*added, Sign::Signed);
  if (match(&value, m_ZExtOrSExt(m_Value(part))))
    return offsetOf(*part);
  llvm::Value *other = nullptr;
  return match(&value, m_Add(m_Value(part), m_Value(other))) ||
                 match(&value, m_PtrAdd(m_Value(part), m_Value(other)))
             ? offsetOf(*part) + offsetOf(*other)
             : Int(0);
}

std::vector<llvm::LoadInst *> bytesReadIn(const Region &region, const llvm::LoopInfo &loops) {
  std::vector<llvm::LoadInst *> loads;
  for (llvm::BasicBlock *block : region.blocks)
    for (llvm::Instruction &instruction : *block)
      if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
          load != nullptr && load->isSimple() && !load->use_empty() &&
          load->getType()->isIntegerTy(8) && region.nest.contains(loops.getLoopFor(block)))
        loads.push_back(load);
  return loads;
}

Scan::Read readOf(llvm::LoadInst &load, Analyses &analyses) {
  const llvm::Loop &loop = *analyses.loops.getLoopFor(load.getParent());
  const llvm::SmallPtrSet<const llvm::Value *, 1> zeros{&load};
  return {&load, &loop, tripWithZeros(loop, zeros, analyses)};
}

bool zeroDecidesABranch(const Scan::Read &read, const llvm::DominatorTree &tree) {
  return llvm::any_of(read.loop->blocks(), [&](const llvm::BasicBlock *from) {
    return llvm::any_of(llvm::successors(from), [&](const llvm::BasicBlock *to) {
      return read.isNonZeroAt(*from, *to, tree);
    });
  });
}

/// The scan that this load is a part of, without its reads.
std::optional<Scan> scanThrough(llvm::LoadInst &load, const Region &region) {
  const Values parts = partsOf(*load.getPointerOperand(), region);
  llvm::PHINode *cursor = cursorIn(parts, region);
  Scan scan{region.nest, baseIn(parts, region)};
  if (cursor == nullptr || scan.base == nullptr)
    return std::nullopt;
  if (!cursor->getType()->isPointerTy()) {
    scan.index = cursor->getIncomingValueForBlock(region.nest.loop->getLoopPreheader());
    scan.indexSign = signOf(*cursor);
  }
  return scan;
}

} // namespace

bool Scan::Read::isNonZeroAt(const llvm::BasicBlock &from, const llvm::BasicBlock &to,
                             const llvm::DominatorTree &tree) const {
  return loop->contains(&from) && tree.dominates(load->getParent(), &from) &&
         !atEnd.edges.contains({&from, &to});
}

std::optional<Scan> scanOf(const llvm::Loop &loop, const Nest &nest, WorkingCopy &copy) {
  Analyses &analyses = copy.analyses();
  constexpr std::size_t mostBlocks = 400;
  constexpr std::size_t mostReads = 32;
  if (nest.loop->getLoopPreheader() == nullptr || nest.loop->getNumBlocks() > mostBlocks)
    return std::nullopt;
  const Region region{nest, nest.blocks(analyses.loops)};
  const std::vector<llvm::LoadInst *> loads = bytesReadIn(region, analyses.loops);
  std::optional<Scan> scan;
  for (llvm::LoadInst *load : llvm::ArrayRef(loads).take_front(mostReads))
    if (!scan && analyses.loops.getLoopFor(load->getParent()) == &loop)
      if (std::optional<Scan> found = scanThrough(*load, region);
          found && zeroDecidesABranch(readOf(*load, analyses), analyses.dominators))
        scan = std::move(found);
  if (!scan)
    return std::nullopt;
  const std::vector<llvm::Instruction *> writers = writersOfObject(*scan->base, nest, analyses);
  for (llvm::LoadInst *load : loads)
    if (const std::optional<Scan> own = scanThrough(*load, region);
        own && own->base == scan->base && own->index == scan->index &&
        scan->reads.size() < mostReads && llvm::all_of(writers, [&](const llvm::Instruction *each) {
          return copy.spares(*each, *load);
        }))
      scan->reads.push_back(readOf(*load, analyses));
  if (scan->reads.empty())
    return std::nullopt;
  scan->offset = offsetOf(*scan->reads.front().load->getPointerOperand());
  return scan;
}

} // namespace scevd
