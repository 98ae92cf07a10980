#include "analysis/program/ring_cell.h"

#include <llvm/IR/InstIterator.h>

#include <set>

namespace scevd {
namespace {

using llvm::ConstantRange;

/// The values that follow from a range of the one that was loaded.
class Trial {
public:
  Trial(const OwnStep &step, ConstantRange old) : step_(step), old_(std::move(old)) {}

  /// Empty if the store does not run, or another takes its place unseen.
  ConstantRange stored() {
    return mayRun(*step_.store->getParent()) && !isOverwritten()
               ? of(*step_.store->getValueOperand())
               : old_.getEmpty(old_.getBitWidth());
  }

private:
  static constexpr unsigned mostSteps = 128;

  ConstantRange of(const llvm::Value &value) {
    const unsigned bits = value.getType()->getIntegerBitWidth();
    if (&value == step_.old)
      return old_;
    if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(&value))
      return number->getValue();
    // What the load does not dominate may hold something of an earlier run of it.
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
    if (instruction == nullptr || !step_.tree->dominates(step_.old, instruction) ||
        ++steps_ > mostSteps || !llvm::all_of(instruction->operand_values(), [](auto *each) {
          return each->getType()->isIntegerTy();
        }))
      return ConstantRange::getFull(bits);
    const auto operand = [&](unsigned index) { return of(*instruction->getOperand(index)); };
    if (const auto *binary = llvm::dyn_cast<llvm::BinaryOperator>(&value))
      return operand(0).binaryOp(binary->getOpcode(), operand(1));
    if (const auto *cast = llvm::dyn_cast<llvm::CastInst>(&value))
      return operand(0).castOp(cast->getOpcode(), bits);
    if (const auto *test = llvm::dyn_cast<llvm::ICmpInst>(&value))
      return outcomeOf(test->getPredicate(), operand(0), operand(1));
    if (llvm::isa<llvm::SelectInst>(value)) {
      const ConstantRange test = operand(0);
      return test.isSingleElement() ? operand(test.getLower().isOne() ? 1 : 2)
                                    : operand(1).unionWith(operand(2));
    }
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(&value);
    return phi != nullptr ? ofPhi(*phi) : ConstantRange::getFull(bits);
  }

  static ConstantRange outcomeOf(llvm::CmpInst::Predicate predicate, const ConstantRange &left,
                                 const ConstantRange &right) {
    const bool holds = left.icmp(predicate, right);
    return holds || left.icmp(llvm::CmpInst::getInversePredicate(predicate), right)
               ? ConstantRange(llvm::APInt(1, holds ? 1 : 0))
               : ConstantRange::getFull(1);
  }

  ConstantRange ofPhi(const llvm::PHINode &phi) {
    ConstantRange all = ConstantRange::getEmpty(phi.getType()->getIntegerBitWidth());
    for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks()))
      if (mayGo(*from, *phi.getParent()) && mayRun(*from))
        all = all.unionWith(of(*value));
    return all;
  }

  bool mayGo(const llvm::BasicBlock &from, const llvm::BasicBlock &to) {
    const auto *branch = llvm::dyn_cast<llvm::BranchInst>(from.getTerminator());
    if (branch == nullptr || !branch->isConditional())
      return true;
    const ConstantRange test = of(*branch->getCondition());
    return !test.isSingleElement() || branch->getSuccessor(test.getLower().isOne() ? 0 : 1) == &to;
  }

  bool mayRun(const llvm::BasicBlock &block) {
    const llvm::BasicBlock *before = block.getSinglePredecessor();
    return before == nullptr || ++steps_ > mostSteps || (mayGo(*before, block) && mayRun(*before));
  }

  /// As in `if (++head == size) head = 0`.
  bool isOverwritten() {
    const auto nextAccess = [](const llvm::Instruction *from) {
      while (!from->isTerminator() && !from->mayReadOrWriteMemory() && !from->mayHaveSideEffects())
        from = from->getNextNode();
      return from;
    };
    const auto *branch = llvm::dyn_cast<llvm::BranchInst>(nextAccess(step_.store->getNextNode()));
    return branch != nullptr &&
           llvm::all_of(llvm::successors(branch), [&](const llvm::BasicBlock *next) {
             const auto *store = llvm::dyn_cast<llvm::StoreInst>(nextAccess(&next->front()));
             return !mayGo(*branch->getParent(), *next) ||
                    (store != nullptr && llvm::isa<llvm::ConstantInt>(store->getValueOperand()) &&
                     store->getValueOperand()->getType() == step_.old->getType() &&
                     store->getPointerOperand()->getPointerOffsetFrom(
                         step_.store->getPointerOperand(), store->getDataLayout()) == 0);
           });
  }

  const OwnStep &step_;
  ConstantRange old_;
  unsigned steps_ = 0;
};

/// The numbers that the functions compare with or set, and their successors.
std::set<std::uint64_t> sizesFor(llvm::ArrayRef<OwnStep> steps, unsigned bits) {
  constexpr std::size_t most = 32;
  std::set<std::uint64_t> sizes;
  for (const OwnStep &step : steps)
    for (const llvm::Instruction &instruction : llvm::instructions(*step.store->getFunction()))
      if (llvm::isa<llvm::ICmpInst, llvm::PHINode, llvm::SelectInst, llvm::StoreInst>(instruction))
        for (const llvm::Value *operand : instruction.operand_values())
          if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(operand))
            for (const std::uint64_t size :
                 {number->getLimitedValue(), number->getLimitedValue() + 1})
              if (size > 2 && llvm::isUIntN(bits, size) && sizes.size() < most)
                sizes.insert(size);
  return sizes;
}

} // namespace

ConstantRange rangeOfRing(llvm::ArrayRef<OwnStep> steps, const ConstantRange &others) {
  const unsigned bits = others.getBitWidth();
  const auto between = [&](std::uint64_t first, std::uint64_t end) {
    return ConstantRange(llvm::APInt(bits, first), llvm::APInt(bits, end));
  };
  for (const std::uint64_t size : sizesFor(steps, bits)) {
    const auto staysIn = [&](const OwnStep &step) {
      return llvm::all_of(std::array{between(0, 1), between(1, size - 1), between(size - 1, size)},
                          [&](const ConstantRange &old) {
                            return between(0, size).contains(Trial(step, old).stored());
                          });
    };
    if (between(0, size).contains(others) && llvm::all_of(steps, staysIn))
      return between(0, size);
  }
  return ConstantRange::getFull(bits);
}

} // namespace scevd
