#include "analysis/remarks/traced_loops.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace scevd {
namespace {

constexpr unsigned firstMark = 1U << 28;

std::pair<std::string, unsigned> scopeOf(const llvm::DILocation &place) {
  const llvm::DISubprogram &function = *place.getScope()->getSubprogram();
  return {function.getName().str(), function.getLine()};
}

Position positionOf(const llvm::DILocation &place) {
  return pointAt(place.getLine(), place.getColumn()).start;
}

} // namespace

Range pointAt(unsigned line, unsigned column) {
  const Position start{std::max(line, 1U) - 1, std::max(column, 1U) - 1};
  return {start, start};
}

TracedLoops::TracedLoops(llvm::Module &module,
                         const std::function<bool(const llvm::DIFile &)> &isSubject) {
  for (llvm::Function &function : module)
    if (!function.isDeclaration()) {
      const llvm::LoopInfo all{llvm::DominatorTree(function)};
      addJumps(function, all, isSubject);
      mark(function, all, isSubject);
    }
}

// Metadata of our own would keep some passes from merging the loop's blocks.
void TracedLoops::addJumps(const llvm::Function &function, const llvm::LoopInfo &all,
                           const IsSubject &isSubject) {
  for (const llvm::Loop *loop : all.getLoopsInPreorder()) {
    if (llvm::any_of(llvm::predecessors(loop->getHeader()), [&](const llvm::BasicBlock *from) {
          return loop->contains(from) &&
                 from->getTerminator()->hasMetadata(llvm::LLVMContext::MD_loop);
        }))
      continue;
    std::vector<const llvm::DILocation *> places;
    for (const llvm::BasicBlock *block : loop->blocks())
      for (const llvm::Instruction &instruction : *block)
        if (const llvm::DILocation *place = instruction.getDebugLoc();
            place != nullptr && place->getLine() != 0 && isSubject(*place->getFile()))
          places.push_back(place);
    if (places.empty())
      continue;
    const auto [first, last] =
        std::ranges::minmax(places, {}, [](const auto *each) { return positionOf(*each); });
    if (positionOf(*first) == positionOf(*last))
      continue; // The compiler made it, as for an array of objects.
    byScope_.emplace(scopeOf(*first), entries_.size());
    entries_.push_back({function.getName().str(),
                        {positionOf(*first), positionOf(*last)},
                        true,
                        loop->getLoopDepth()});
    withJumps_.insert(function.getName().str());
  }
}

void TracedLoops::mark(llvm::Function &function, const llvm::LoopInfo &all,
                       const IsSubject &isSubject) {
  // Clang writes headers in the order of the text, each before its back edges.
  llvm::MapVector<llvm::MDNode *, unsigned> depths;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 32> passed;
  for (const llvm::BasicBlock &header : function) {
    for (const llvm::BasicBlock *latch : llvm::predecessors(&header))
      if (llvm::MDNode *note = latch->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
          note != nullptr && note->getNumOperands() > 1 && !passed.contains(latch))
        depths.try_emplace(note, all.getLoopDepth(&header));
    passed.insert(&header);
  }
  for (const auto &[note, depth] : depths) {
    const auto *start = llvm::dyn_cast<llvm::DILocation>(note->getOperand(1));
    if (start == nullptr || !isSubject(*start->getFile()))
      continue;
    const auto *end = note->getNumOperands() > 2
                          ? llvm::dyn_cast<llvm::DILocation>(note->getOperand(2))
                          : nullptr;
    byScope_.emplace(scopeOf(*start), entries_.size());
    entries_.push_back({function.getName().str(),
                        {positionOf(*start), positionOf(end != nullptr ? *end : *start)},
                        false,
                        depth});
    note->replaceOperandWith(1, llvm::DILocation::get(function.getContext(),
                                                      firstMark + entries_.size() - 1, 0,
                                                      start->getScope()));
  }
}

std::optional<std::size_t> TracedLoops::markedAt(unsigned line) const {
  return line >= firstMark && line - firstMark < entries_.size() ? std::optional(line - firstMark)
                                                                 : std::nullopt;
}

std::optional<std::size_t> TracedLoops::holding(const llvm::DILocation &place) const {
  std::optional<std::size_t> innermost;
  for (const auto &[scope, index] : llvm::make_range(byScope_.equal_range(scopeOf(place))))
    if (const Range range = entries_[index].range;
        range.start <= positionOf(place) && positionOf(place) <= range.end &&
        (!innermost || entries_[*innermost].range.start <= range.start))
      innermost = index;
  return innermost;
}

std::optional<std::size_t> TracedLoops::around(const llvm::BasicBlock &block) const {
  for (const llvm::Instruction &instruction : llvm::reverse(block))
    if (const llvm::DILocation *place = instruction.getDebugLoc();
        place != nullptr && place->getLine() != 0)
      return holding(*place);
  return std::nullopt;
}

/// Where a loop made with `goto` nests with another, passes may merge the two, part them again and
/// leave the metadata on the wrong one. The places of the loop's tests then tell which it is.
std::size_t TracedLoops::amongJumps(const llvm::Loop &loop, std::size_t guess,
                                    bool isMarked) const {
  if (!withJumps_.contains(entries_[guess].function))
    return guess;
  const std::vector<Position> tests = testsOf(loop, guess);
  // Its tests may all lie in the text of a loop inside it.
  const bool isOfInner =
      !isMarked && llvm::any_of(loop, [&](const llvm::Loop *inner) { return of(*inner) == guess; });
  const auto fits = [&](const Entry &entry) {
    if (isMarked ? !entry.isOfJumps || entry.depth <= entries_[guess].depth
                 : isOfInner && (!entry.isOfJumps || entry.depth >= entries_[guess].depth))
      return false;
    return entry.function == entries_[guess].function && llvm::all_of(tests, [&](Position test) {
             return entry.range.start <= test && test <= entry.range.end;
           });
  };
  const auto rank = [&](std::size_t index) {
    return std::pair(entries_[index].range.start, entries_[index].isOfJumps);
  };
  std::optional<std::size_t> innermost;
  for (const auto [index, entry] : llvm::enumerate(entries_))
    if (!tests.empty() && fits(entry) && (!innermost || rank(*innermost) < rank(index)))
      innermost = index;
  return innermost.value_or(guess);
}

std::vector<Position> TracedLoops::testsOf(const llvm::Loop &loop, std::size_t entry) const {
  std::vector<Position> tests;
  for (const llvm::BasicBlock *block : loop.blocks())
    for (const llvm::DILocation *place = block->getTerminator()->getDebugLoc();
         place != nullptr && llvm::succ_size(block) > 1; place = place->getInlinedAt())
      if (const auto inScope = llvm::make_range(byScope_.equal_range(scopeOf(*place)));
          place->getLine() != 0 && llvm::is_contained(llvm::make_second_range(inScope), entry))
        tests.push_back(positionOf(*place));
  return tests;
}

std::optional<std::size_t> TracedLoops::of(const llvm::Loop &loop) const {
  llvm::SmallVector<llvm::BasicBlock *, 2> latches;
  loop.getLoopLatches(latches);
  const auto settled = [&](std::optional<std::size_t> guess, bool isMarked) {
    return guess ? std::optional(amongJumps(loop, *guess, isMarked)) : std::nullopt;
  };
  for (const llvm::BasicBlock *latch : latches)
    if (const llvm::MDNode *note = latch->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop))
      for (const llvm::MDOperand &operand : note->operands())
        if (const auto *start = llvm::dyn_cast_or_null<llvm::DILocation>(operand))
          return settled(markedAt(start->getLine()), true);
  return settled(around(*latches.front()), false);
}

// A loop of another file has a real line, and its blocks lie in no loop of the subject.
std::optional<std::size_t> TracedLoops::named(unsigned line, const llvm::BasicBlock *block) const {
  const std::optional<std::size_t> marked = markedAt(line);
  const std::optional<std::size_t> guess = marked || block == nullptr ? marked : around(*block);
  if (!guess || block == nullptr || !withJumps_.contains(entries_[*guess].function))
    return guess;
  const llvm::LoopInfo all{llvm::DominatorTree(const_cast<llvm::Function &>(*block->getParent()))};
  const llvm::Loop *loop = all.getLoopFor(block);
  return loop != nullptr ? amongJumps(*loop, *guess, marked.has_value()) : guess;
}

std::vector<std::size_t> TracedLoops::callersOf(const llvm::Loop &loop) const {
  std::vector<std::size_t> callers;
  for (const llvm::BasicBlock *block : loop.blocks())
    if (const llvm::DILocation *place = block->getTerminator()->getDebugLoc())
      while ((place = place->getInlinedAt()) != nullptr)
        if (const std::optional<std::size_t> caller = holding(*place))
          callers.push_back(*caller);
  return callers;
}

std::optional<Range> TracedLoops::placeIn(std::size_t loop, const llvm::DILocation *place) const {
  for (; place != nullptr; place = place->getInlinedAt())
    if (const std::optional<std::size_t> holder = holding(*place);
        holder && entries_[*holder].range.start == entries_[loop].range.start)
      return pointAt(place->getLine(), place->getColumn());
  return std::nullopt;
}

} // namespace scevd
