// A value that is computed from comparisons of a with b alone is the same whenever a < b, and
// likewise whenever a = b or a > b. Working it out for the three cases shows which test it is.

#include "analysis/library/orderings.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace scevd {
namespace {

using llvm::ICmpInst;

/// The `a < b` of the choice `a == b ? 0 : a < b ? -1 : 1` that the value is made from.
ICmpInst *orderBehind(llvm::Value *value) {
  while (auto *cast = llvm::dyn_cast<llvm::CastInst>(value))
    value = cast->getOperand(0);
  auto *outer = llvm::dyn_cast<llvm::SelectInst>(value);
  auto *inner =
      outer != nullptr ? llvm::dyn_cast<llvm::SelectInst>(outer->getFalseValue()) : nullptr;
  auto *order = inner != nullptr ? llvm::dyn_cast<ICmpInst>(inner->getCondition()) : nullptr;
  return order != nullptr && order->isRelational() ? order : nullptr;
}

/// The value, if a is 1 and b is `right`; null if it depends on more than their order.
llvm::Constant *valueGiven(llvm::Value &value, const ICmpInst &order, unsigned right) {
  auto *test = llvm::dyn_cast<ICmpInst>(&value);
  if (test != nullptr && test->getOperand(0) == order.getOperand(0) &&
      test->getOperand(1) == order.getOperand(1) &&
      (test->isEquality() || test->isSigned() == order.isSigned()))
    return llvm::ConstantInt::getBool(test->getType(),
                                      ICmpInst::compare({8, 1}, {8, right}, test->getPredicate()));
  if (!llvm::isa<ICmpInst, llvm::SelectInst, llvm::CastInst>(value))
    return llvm::dyn_cast<llvm::ConstantInt>(&value);
  auto &instruction = llvm::cast<llvm::Instruction>(value);
  llvm::SmallVector<llvm::Constant *, 3> operands;
  for (llvm::Value *operand : instruction.operand_values())
    if (operands.emplace_back(valueGiven(*operand, order, right)) == nullptr)
      return nullptr;
  return llvm::ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout());
}

void fold(ICmpInst &test, const ICmpInst &order) {
  // By whether it holds for a > b, a = b and a < b, from the lowest bit.
  constexpr std::array predicates{
      ICmpInst::BAD_ICMP_PREDICATE, ICmpInst::ICMP_UGT,          ICmpInst::ICMP_EQ,
      ICmpInst::ICMP_UGE,           ICmpInst::ICMP_ULT,          ICmpInst::ICMP_NE,
      ICmpInst::ICMP_ULE,           ICmpInst::BAD_ICMP_PREDICATE};
  unsigned cases = 0;
  for (const unsigned right : {0U, 1U, 2U}) {
    const llvm::Constant *holds = valueGiven(test, order, right);
    if (!llvm::isa_and_nonnull<llvm::ConstantInt>(holds))
      return;
    cases |= holds->isOneValue() ? 1U << right : 0;
  }
  const ICmpInst::Predicate predicate = predicates[cases];
  if (predicate == ICmpInst::BAD_ICMP_PREDICATE)
    return;
  test.setPredicate(order.isSigned() ? ICmpInst::getSignedPredicate(predicate) : predicate);
  test.setSameSign(false);
  test.setOperand(0, order.getOperand(0));
  test.setOperand(1, order.getOperand(1));
}

} // namespace

void foldOrderings(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *test = llvm::dyn_cast<ICmpInst>(&instruction))
      for (llvm::Value *operand : {test->getOperand(0), test->getOperand(1)})
        if (const ICmpInst *order = orderBehind(operand)) {
          fold(*test, *order);
          break;
        }
}

} // namespace scevd
