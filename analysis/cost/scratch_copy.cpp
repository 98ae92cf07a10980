#include "analysis/cost/scratch_copy.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace scevd {

ScratchCopy::ScratchCopy(const CostSubject &subject, const CostTarget &target)
    : subject_(subject), target_(target) {
  const llvm::Function &original = subject.function;
  shareMetadata();
  module_ = llvm::CloneModule(*original.getParent(), copies_);
  target.retarget(function());

  llvm::ModuleSlotTracker slots(original.getParent(), /*ShouldInitializeAllMetadata=*/false);
  slots.incorporateFunction(original);
  for (const llvm::Argument &argument : original.args())
    adopt(argument, slots);
  for (const llvm::BasicBlock &block : original) {
    adopt(block, slots);
    for (const llvm::Instruction &instruction : block)
      adopt(instruction, slots);
  }
}

/// Copied metadata would live as long as the context, which outlives this copy.
void ScratchCopy::shareMetadata() {
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>> attached;
  for (const llvm::Instruction &instruction : llvm::instructions(subject_.function)) {
    instruction.getAllMetadata(attached);
    for (llvm::MDNode *node : llvm::make_second_range(attached))
      copies_.MD()[node].reset(node);
  }
}

void ScratchCopy::adopt(const llvm::Value &original, llvm::ModuleSlotTracker &slots) {
  llvm::Value &copy = *copyOf(original);
  originals_[&copy] = &original;
  // Numbers shift when a pass adds a value; names do not.
  if (!original.hasName() && !original.getType()->isVoidTy())
    copy.setName(llvm::Twine(slots.getLocalSlot(&original)));
  if (original.hasNUsesOrMore(2))
    copyUseOrder(original, copy);
}

/// Passes visit users and predecessors in this order, and costs depend on what was visited first.
void ScratchCopy::copyUseOrder(const llvm::Value &original, llvm::Value &copy) const {
  llvm::SmallDenseMap<const llvm::Use *, std::size_t, 16> rank;
  for (const llvm::Use &use : original.uses())
    if (const auto *user = llvm::dyn_cast_or_null<llvm::Instruction>(copyOf(*use.getUser())))
      rank.try_emplace(&user->getOperandUse(use.getOperandNo()), rank.size());
  copy.sortUseList([&](const llvm::Use &left, const llvm::Use &right) {
    return rank.lookup(&left) < rank.lookup(&right);
  });
}

llvm::Function &ScratchCopy::function() const {
  return *llvm::cast<llvm::Function>(copyOf(subject_.function));
}

llvm::Value *ScratchCopy::copyOf(const llvm::Value &original) const {
  return copies_.lookup(&original);
}

const llvm::Value *ScratchCopy::originalOf(const llvm::Value &copy) const {
  return originals_.lookup(&copy);
}

std::string ScratchCopy::nameOf(const llvm::Value &copy) const {
  if (const llvm::Value *original = originalOf(copy))
    return subject_.nameOf(*original);
  return "%" + copy.getName().str();
}

std::string ScratchCopy::withOriginalNumbers(const std::string &text) {
  // LLVM quotes a name that begins with a digit.
  static const llvm::Regex quotedNumber(R"re(%"([0-9]+)")re");
  std::string result;
  llvm::StringRef rest = text;
  llvm::SmallVector<llvm::StringRef, 2> match;
  while (rest.contains('"') && quotedNumber.match(rest, &match)) {
    result.append(rest.begin(), match[0].begin()).append("%").append(match[1]);
    rest = rest.drop_front(match[0].end() - rest.begin());
  }
  return result.append(rest);
}

} // namespace scevd
