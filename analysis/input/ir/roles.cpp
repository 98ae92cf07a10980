#include "analysis/input/ir/roles.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using namespace llvm::PatternMatch;

bool hasHint(const llvm::Loop &loop, llvm::StringRef name) {
  return llvm::findOptionMDForLoop(&loop, name) != nullptr;
}

/// The comparison that decides the back edge; else null.
const llvm::ICmpInst *latchTestOf(const llvm::Loop &loop) {
  return loop.getLoopLatch() != nullptr ? loop.getLatchCmpInst() : nullptr;
}

/// By how much the loop was unrolled, if this runs the trips that were left over: `n & (factor -
/// 1)`.
std::optional<std::uint64_t> factorOfRemainder(const llvm::Loop &loop) {
  const llvm::ICmpInst *test = latchTestOf(loop);
  const llvm::APInt *mask = nullptr;
  if (test == nullptr || !hasHint(loop, "llvm.loop.unroll.disable") ||
      hasHint(loop, "llvm.loop.mustprogress") ||
      !match(test, m_c_ICmp(m_Add(m_Value(), m_One()), m_And(m_Value(), m_LowBitMask(mask)))))
    return std::nullopt;
  return mask->getLimitedValue(UINT32_MAX) + 1;
}

/// Whether a variable of one loop starts from what the other has left.
bool continues(const llvm::Loop &loop, const llvm::Loop &earlier) {
  llvm::SmallSetVector<const llvm::Value *, 16> starts;
  for (const llvm::PHINode &phi : loop.getHeader()->phis())
    starts.insert(&phi);
  for (std::size_t next = 0; next < starts.size(); ++next) {
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(starts[next]);
    if (instruction != nullptr && earlier.contains(instruction))
      return true;
    if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(starts[next]))
      starts.insert_range(phi->operand_values());
  }
  return false;
}

bool stepsBy(const llvm::Loop &loop, std::uint64_t factor) {
  const llvm::ICmpInst *test = latchTestOf(loop);
  return test != nullptr && llvm::any_of(test->operand_values(), [&](const llvm::Value *side) {
           const llvm::APInt *step = nullptr;
           return (match(side, m_Add(m_Value(), m_APInt(step))) ||
                   match(side, m_PtrAdd(m_Value(), m_APInt(step)))) &&
                  step->abs().urem(factor) == 0;
         });
}

/// The vectoriser's own counter starts at 0 in the main loop, and in the others where that stopped.
bool startsAfresh(const llvm::Loop &loop) {
  const llvm::ICmpInst *test = latchTestOf(loop);
  const llvm::BasicBlock *before = loop.getLoopPredecessor();
  return test != nullptr && before != nullptr &&
         llvm::any_of(loop.getHeader()->phis(), [&](const llvm::PHINode &phi) {
           return llvm::isa<llvm::ConstantInt>(phi.getIncomingValueForBlock(before)) &&
                  (llvm::is_contained(test->operand_values(),
                                      phi.getIncomingValueForBlock(loop.getLoopLatch())) ||
                   llvm::is_contained(test->operand_values(), &phi));
         });
}

bool hasVectors(const llvm::Loop &loop) {
  return llvm::any_of(loop.blocks(), [](const llvm::BasicBlock *block) {
    return llvm::any_of(*block, [](const llvm::Instruction &each) {
      return each.getType()->isVectorTy() ||
             (llvm::isa<llvm::StoreInst>(each) && each.getOperand(0)->getType()->isVectorTy());
    });
  });
}

} // namespace

std::optional<std::string> roleOf(const llvm::Loop &loop, const llvm::LoopInfo &all) {
  if (factorOfRemainder(loop))
    return "unrolled-remainder";
  if (hasHint(loop, "llvm.loop.isvectorized")) {
    const bool isMade = hasHint(loop, "llvm.loop.unroll.runtime.disable");
    if (isMade && hasVectors(loop))
      return startsAfresh(loop) ? "vector-body" : "vector-epilogue";
    return isMade && startsAfresh(loop) ? "unrolled-body" : "scalar-remainder";
  }
  constexpr std::size_t mostSiblings = 256;
  const std::vector<llvm::Loop *> &siblings =
      loop.isOutermost() ? all.getTopLevelLoops() : loop.getParentLoop()->getSubLoops();
  for (const llvm::Loop *other : llvm::ArrayRef(siblings).take_front(mostSiblings))
    if (const std::optional<std::uint64_t> factor = factorOfRemainder(*other);
        factor && stepsBy(loop, *factor) && (continues(loop, *other) || continues(*other, loop)))
      return "unrolled-body";
  return std::nullopt;
}

} // namespace scevd
