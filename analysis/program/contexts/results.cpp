// Computes a callee's result on intervals, from the arguments of one call. A value that would rest
// on itself is taken as full, and the tests on the way to each use narrow it. So a counter that
// steps only while it is below `n` ends at no more than the greatest `n` of this call.

#include "analysis/program/contexts/results.h"

#include "analysis/ir/conditions.h"

#include <llvm/IR/IntrinsicInst.h>

namespace scevd {
namespace {

using llvm::ConstantRange;

constexpr unsigned mostSteps = 128;

class Evaluation {
public:
  /// `caller` is null for the outermost call.
  Evaluation(llvm::CallBase &call, Evaluation *caller, Ranges &ranges, unsigned &steps)
      : call_(call), callee_(*bodyOf(call)), caller_(caller), ranges_(ranges), steps_(steps) {}

  ConstantRange result() {
    const unsigned bits = call_.getType()->getIntegerBitWidth();
    if (llvm::none_of(callee_.args(), [](auto &each) { return each.getType()->isIntegerTy(); }) ||
        ranges_.callsSetjmp(callee_))
      return ConstantRange::getFull(bits);
    ConstantRange all = ConstantRange::getEmpty(bits);
    for (llvm::ReturnInst *exit : returnsOf(callee_))
      all = all.unionWith(at(exit->getOperandUse(0)));
    return all;
  }

private:
  ConstantRange at(llvm::Use &use) {
    auto &user = llvm::cast<llvm::Instruction>(*use.getUser());
    const llvm::DominatorTree &tree = ranges_.dominatorsOf(callee_);
    if (!tree.isReachableFromEntry(use))
      return ConstantRange::getEmpty(use->getType()->getIntegerBitWidth());
    ConstantRange range = of(*use);
    if (llvm::isa<llvm::Constant>(*use) || steps_ >= mostSteps)
      return range;
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(&user);
    std::vector<Comparison> guards =
        phi != nullptr ? guardsOfEdge(*phi->getIncomingBlock(use), *phi->getParent(), tree, nullptr)
                       : guardsOf(*user.getParent(), tree);
    if (llvm::isa<llvm::SelectInst>(user))
      llvm::append_range(guards, conjunctsOf(*user.getOperand(0), use.getOperandNo() == 1));
    for (const Comparison &guard : guards) {
      if (guard.left == use.get())
        range = range.intersectWith(
            ConstantRange::makeAllowedICmpRegion(guard.predicate, of(*guard.right)));
      else if (guard.right == use.get())
        range = range.intersectWith(ConstantRange::makeAllowedICmpRegion(
            llvm::CmpInst::getSwappedPredicate(guard.predicate), of(*guard.left)));
    }
    return range;
  }

  ConstantRange of(llvm::Value &value) {
    if (const auto *number = llvm::dyn_cast<llvm::ConstantInt>(&value))
      return number->getValue();
    const auto [known, isNew] =
        known_.try_emplace(&value, ConstantRange::getFull(value.getType()->getIntegerBitWidth()));
    if (isNew && ++steps_ < mostSteps)
      known->second = compute(value);
    return known->second;
  }

  ConstantRange compute(llvm::Value &value) {
    const unsigned bits = value.getType()->getIntegerBitWidth();
    if (const auto *argument = llvm::dyn_cast<llvm::Argument>(&value)) {
      llvm::Use &passed = call_.getArgOperandUse(argument->getArgNo());
      return caller_ != nullptr ? caller_->at(passed) : ranges_.at(passed);
    }
    if (auto *step = llvm::dyn_cast<llvm::BinaryOperator>(&value)) {
      const ConstantRange left = at(step->getOperandUse(0));
      const ConstantRange right = at(step->getOperandUse(1));
      const auto *flagged = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(step);
      return flagged != nullptr
                 ? left.overflowingBinaryOp(step->getOpcode(), right, flagged->getNoWrapKind())
                 : left.binaryOp(step->getOpcode(), right);
    }
    if (auto *cast = llvm::dyn_cast<llvm::CastInst>(&value);
        cast != nullptr && cast->isIntegerCast())
      return at(cast->getOperandUse(0)).castOp(cast->getOpcode(), bits);
    if (llvm::isa<llvm::PHINode, llvm::SelectInst>(value)) {
      ConstantRange all = ConstantRange::getEmpty(bits);
      for (llvm::Use &choice : llvm::drop_begin(llvm::cast<llvm::User>(value).operands(),
                                                llvm::isa<llvm::SelectInst>(value) ? 1 : 0))
        if (!all.isFullSet())
          all = all.unionWith(at(choice));
      return all;
    }
    const ConstantRange general = ranges_.of(value).value_or(ConstantRange::getFull(bits));
    auto *call = llvm::dyn_cast<llvm::CallBase>(&value);
    return call != nullptr && bodyOf(*call) != nullptr
               ? general.intersectWith(Evaluation(*call, this, ranges_, steps_).result())
               : general;
  }

  llvm::CallBase &call_;
  llvm::Function &callee_;
  Evaluation *caller_;
  Ranges &ranges_;
  unsigned &steps_;
  std::map<const llvm::Value *, ConstantRange> known_;
};

} // namespace

ConstantRange resultOf(llvm::CallBase &call, Ranges &ranges) {
  unsigned steps = 0;
  return Evaluation(call, nullptr, ranges, steps).result();
}

} // namespace scevd
