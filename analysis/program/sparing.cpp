#include "analysis/program/sparing.h"
#include "analysis/ir/members.h"

#include <llvm/IR/Instructions.h>

namespace scevd {
namespace {

constexpr std::size_t mostWriters = 512;

/// The working copy may turn out to follow such a store, as the step of a counter.
bool mayBeOwnStore(const llvm::Instruction &writer, const llvm::LoadInst &load) {
  const auto *store = llvm::dyn_cast<llvm::StoreInst>(&writer);
  const llvm::GEPOperator *written =
      store != nullptr ? asMember(*store->getPointerOperand()) : nullptr;
  const llvm::GEPOperator *read = asMember(*load.getPointerOperand());
  return written != nullptr && read != nullptr &&
         written->getSourceElementType() == read->getSourceElementType() &&
         written->getOperand(2) == read->getOperand(2);
}

} // namespace

bool mayBeFixed(const llvm::Value &value, const llvm::Loop &loop, unsigned depth) {
  constexpr unsigned deepest = 12;
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  return instruction == nullptr || !loop.contains(instruction) ||
         (depth < deepest && !llvm::isa<llvm::PHINode, llvm::CallBase>(instruction) &&
          llvm::all_of(
              instruction->operand_values(),
              [&](const llvm::Value *operand) { return mayBeFixed(*operand, loop, depth + 1); }));
}

bool Sparing::weigh(llvm::Instruction &writer, llvm::LoadInst &load, std::vector<Spared> &found) {
  bool usedTypes = false;
  if (aliasing_.isSameAccess(writer, load) || !aliasing_.mayChange(writer, load, usedTypes))
    return true;
  const auto best = pointers_.trusting().spares(writer, load, true);
  if (!best || (best->usesTypes && effects_.isSureToHit(writer, load)))
    return mayBeOwnStore(writer, load);
  found.push_back({&writer, *best});
  if (best->trust != Trust::None)
    if (const auto wary = pointers_.wary().spares(writer, load, true);
        wary && wary->trust == Trust::None && !effects_.isSureToHit(writer, load))
      found.push_back({&writer, *wary});
  return true;
}

std::vector<Spared> Sparing::find(llvm::LoadInst &load,
                                  const llvm::SmallPtrSetImpl<const llvm::Instruction *> &settled) {
  std::vector<Spared> found;
  if (effects_.mayBeInterrupted(load))
    return found;
  std::size_t writers = 0;
  const bool isOfString =
      load.getType()->isIntegerTy(8) && asMember(*load.getPointerOperand()) == nullptr;
  for (const llvm::Loop *inner = nullptr, *loop = analyses_.loops.getLoopFor(load.getParent());
       loop != nullptr && (isOfString || mayBeFixed(*load.getPointerOperand(), *loop));
       inner = std::exchange(loop, loop->getParentLoop())) {
    const std::size_t before = found.size();
    const auto isNoObstacle = [&](llvm::Instruction &each) {
      return !each.mayWriteToMemory() || settled.contains(&each) ||
             (++writers <= mostWriters && weigh(each, load, found));
    };
    for (llvm::BasicBlock *block : loop->blocks())
      if ((inner == nullptr || !inner->contains(block)) && !llvm::all_of(*block, isNoObstacle)) {
        found.resize(before);
        return found;
      }
  }
  return found;
}

} // namespace scevd
