#include "analysis/remarks/traced_loops.h"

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
      addJumps(function, isSubject);
      mark(function, isSubject);
    }
}

// Metadata of our own would keep some passes from merging the loop's blocks.
void TracedLoops::addJumps(llvm::Function &function,
                           const std::function<bool(const llvm::DIFile &)> &isSubject) {
  const llvm::LoopInfo all{llvm::DominatorTree(function)};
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
    entries_.push_back({function.getName().str(), {positionOf(*first), positionOf(*last)}, true});
  }
}

void TracedLoops::mark(llvm::Function &function,
                       const std::function<bool(const llvm::DIFile &)> &isSubject) {
  // Clang writes headers in the order of the text, each before its back edges.
  llvm::SetVector<llvm::MDNode *> notes;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 32> passed;
  for (const llvm::BasicBlock &header : function) {
    for (const llvm::BasicBlock *latch : llvm::predecessors(&header))
      if (llvm::MDNode *note = latch->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
          note != nullptr && note->getNumOperands() > 1 && !passed.contains(latch))
        notes.insert(note);
    passed.insert(&header);
  }
  for (llvm::MDNode *note : notes) {
    const auto *start = llvm::dyn_cast<llvm::DILocation>(note->getOperand(1));
    if (start == nullptr || !isSubject(*start->getFile()))
      continue;
    const auto *end = note->getNumOperands() > 2
                          ? llvm::dyn_cast<llvm::DILocation>(note->getOperand(2))
                          : nullptr;
    byScope_.emplace(scopeOf(*start), entries_.size());
    entries_.push_back({function.getName().str(),
                        {positionOf(*start), positionOf(end != nullptr ? *end : *start)}});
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

std::optional<std::size_t> TracedLoops::of(const llvm::Loop &loop) const {
  llvm::SmallVector<llvm::BasicBlock *, 2> latches;
  loop.getLoopLatches(latches);
  for (const llvm::BasicBlock *latch : latches)
    if (const llvm::MDNode *note = latch->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop))
      for (const llvm::MDOperand &operand : note->operands())
        if (const auto *start = llvm::dyn_cast_or_null<llvm::DILocation>(operand))
          return markedAt(start->getLine());
  return around(*latches.front());
}

std::optional<Range> TracedLoops::placeIn(std::size_t loop, const llvm::DILocation *place) const {
  for (; place != nullptr; place = place->getInlinedAt())
    if (const std::optional<std::size_t> holder = holding(*place);
        holder && entries_[*holder].range.start == entries_[loop].range.start)
      return pointAt(place->getLine(), place->getColumn());
  return std::nullopt;
}

} // namespace scevd
