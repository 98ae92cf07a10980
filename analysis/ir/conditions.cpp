#include "analysis/ir/conditions.h"

#include "analysis/ir/libc.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace scevd {
namespace {

using namespace llvm::PatternMatch;

using Truths = llvm::SmallVector<std::pair<llvm::Value *, bool>, 4>;

/// Unoptimised `a && b` is a phi that gets false from each test that fails. It is `truth` when
/// every branch of that chain goes on, and the last value is `truth`.
std::optional<Truths> shortCircuit(const llvm::PHINode &phi, bool truth) {
  const auto decides = [truth](const llvm::Value *value) {
    const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(value);
    return constant != nullptr && constant->isOne() != truth;
  };
  const llvm::Use *last = llvm::find_if_not(phi.incoming_values(), decides);
  const unsigned early = phi.getNumIncomingValues() - 1;
  if (llvm::count_if(phi.incoming_values(), decides) != early)
    return std::nullopt;

  Truths truths{{last->get(), truth}};
  const llvm::BasicBlock *block = phi.getIncomingBlock(*last);
  if (block->getSingleSuccessor() == nullptr && early > 0)
    return std::nullopt;
  while (truths.size() <= early) {
    const llvm::BasicBlock *previous = block->getSinglePredecessor();
    const auto *branch =
        previous != nullptr ? llvm::dyn_cast<llvm::BranchInst>(previous->getTerminator()) : nullptr;
    if (branch == nullptr || previous == phi.getParent())
      return std::nullopt;
    if (branch->isConditional()) {
      const bool goesOnIf = branch->getSuccessor(0) == block;
      if (branch->getSuccessor(goesOnIf ? 1 : 0) != phi.getParent())
        return std::nullopt;
      truths.insert(truths.begin(), {branch->getCondition(), goesOnIf});
    }
    block = previous;
  }
  return truths;
}

/// The truth value that `zext(c) != 0` tests, also through `__builtin_expect`.
llvm::Value *widenedTruth(llvm::Value *value) {
  llvm::Value *inner = nullptr;
  while (match(value, m_ZExtOrSExt(m_Value(inner))) ||
         match(value, m_Intrinsic<llvm::Intrinsic::expect>(m_Value(inner))))
    value = inner;
  return value->getType()->isIntegerTy(1) ? value : nullptr;
}

std::optional<Truths> partsOf(llvm::Value &condition, bool truth) {
  llvm::Value *a = nullptr;
  llvm::Value *b = nullptr;
  llvm::CmpPredicate predicate;
  if (match(&condition, m_Not(m_Value(a))))
    return Truths{{a, !truth}};
  if (match(&condition, m_Intrinsic<llvm::Intrinsic::expect>(m_Value(a))))
    return Truths{{a, truth}};
  if (truth ? match(&condition, m_LogicalAnd(m_Value(a), m_Value(b)))
            : match(&condition, m_LogicalOr(m_Value(a), m_Value(b))))
    return Truths{{a, truth}, {b, truth}};
  if (match(&condition, m_ICmp(predicate, m_Value(a), m_Zero())) &&
      llvm::ICmpInst::isEquality(predicate))
    if (llvm::Value *inner = widenedTruth(a))
      return Truths{{inner, truth == (predicate == llvm::CmpInst::ICMP_NE)}};
  if (const auto *phi = llvm::dyn_cast<llvm::PHINode>(&condition))
    return shortCircuit(*phi, truth);
  return std::nullopt;
}

/// `i < 1e6` is a test on integers, if the conversion is exact.
std::optional<Comparison> asIntegerTest(llvm::Value &condition, bool truth) {
  using llvm::CmpInst;
  llvm::Value *whole = nullptr;
  const llvm::APFloat *limit = nullptr;
  llvm::CmpPredicate given;
  if (!match(&condition,
             m_FCmp(given, m_CombineOr(m_SIToFP(m_Value(whole)), m_UIToFP(m_Value(whole))),
                    m_APFloat(limit))) ||
      !whole->getType()->isIntegerTy() ||
      whole->getType()->getIntegerBitWidth() >
          llvm::APFloat::semanticsPrecision(limit->getSemantics()))
    return std::nullopt;
  const bool isSigned = llvm::isa<llvm::SIToFPInst>(llvm::cast<CmpInst>(condition).getOperand(0));
  constexpr std::array orders{std::pair{CmpInst::FCMP_OLT, CmpInst::ICMP_ULT},
                              std::pair{CmpInst::FCMP_OGE, CmpInst::ICMP_UGE},
                              std::pair{CmpInst::FCMP_OLE, CmpInst::ICMP_ULE},
                              std::pair{CmpInst::FCMP_OGT, CmpInst::ICMP_UGT}};
  const auto *order = std::ranges::find(orders, CmpInst::getOrderedPredicate(given),
                                        [](auto &each) { return each.first; });
  llvm::APSInt bound(whole->getType()->getIntegerBitWidth(), !isSigned);
  bool isExact = false;
  // i < x is i < ceil(x), and i <= x is i <= floor(x).
  if (order == orders.end() ||
      limit->convertToInteger(bound,
                              order < orders.begin() + 2 ? llvm::APFloat::rmTowardPositive
                                                         : llvm::APFloat::rmTowardNegative,
                              &isExact) == llvm::APFloat::opInvalidOp)
    return std::nullopt;
  const CmpInst::Predicate holds =
      isSigned ? llvm::ICmpInst::getSignedPredicate(order->second) : order->second;
  return Comparison{truth ? holds : CmpInst::getInversePredicate(holds), whole,
                    llvm::ConstantInt::get(whole->getType(), bound), &condition, truth};
}

void addConjuncts(llvm::Value &condition, bool truth, unsigned &budget,
                  std::vector<Comparison> &into) {
  if (const std::optional<Truths> parts = budget > 0 ? partsOf(condition, truth) : std::nullopt) {
    --budget;
    for (const auto &[part, partTruth] : *parts)
      addConjuncts(*part, partTruth, budget, into);
  } else if (auto *compare = llvm::dyn_cast<llvm::ICmpInst>(&condition)) {
    into.push_back({truth ? compare->getPredicate() : compare->getInversePredicate(),
                    compare->getOperand(0), compare->getOperand(1), compare, truth});
  } else if (const std::optional<Comparison> test = asIntegerTest(condition, truth)) {
    into.push_back(*test);
  } else {
    into.push_back({truth ? llvm::CmpInst::ICMP_NE : llvm::CmpInst::ICMP_EQ, &condition,
                    llvm::ConstantInt::getFalse(condition.getContext()), &condition, truth});
  }
}

std::vector<Comparison> withImplied(const std::vector<Comparison> &passed) {
  std::vector<Comparison> guards;
  for (const Comparison &each : passed)
    if (const std::optional<Comparison> more = impliedBy(each))
      guards.push_back(*more);
  llvm::append_range(guards, passed);
  return guards;
}

} // namespace

std::vector<Comparison> conjunctsOf(llvm::Value &condition, bool truth) {
  std::vector<Comparison> conjuncts;
  unsigned budget = 32;
  addConjuncts(condition, truth, budget, conjuncts);
  return conjuncts;
}

std::optional<std::vector<Comparison>>
conditionsToReach(llvm::Instruction &terminator,
                  llvm::function_ref<bool(const llvm::BasicBlock *)> wanted) {
  if (auto *branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
    if (!branch->isConditional() ||
        wanted(branch->getSuccessor(0)) == wanted(branch->getSuccessor(1)))
      return std::nullopt;
    return conjunctsOf(*branch->getCondition(), wanted(branch->getSuccessor(0)));
  }
  auto *choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
  if (choice == nullptr)
    return std::nullopt;
  const bool byDefault = wanted(choice->getDefaultDest());
  std::vector<Comparison> comparisons;
  for (const auto &each : choice->cases())
    if (wanted(each.getCaseSuccessor()) != byDefault)
      comparisons.push_back({byDefault ? llvm::CmpInst::ICMP_NE : llvm::CmpInst::ICMP_EQ,
                             choice->getCondition(), each.getCaseValue()});
  if (!byDefault && comparisons.size() != 1)
    return std::nullopt;
  return comparisons;
}

std::vector<Comparison> guardsOf(const llvm::BasicBlock &block, const llvm::DominatorTree &tree,
                                 const llvm::BasicBlock *since) {
  constexpr std::size_t mostGuards = 32;
  std::vector<Comparison> guards;
  for (const llvm::DomTreeNode *node = tree.getNode(&block);
       node != nullptr && node->getBlock() != since && node->getIDom() != nullptr &&
       guards.size() < mostGuards;
       node = node->getIDom()) {
    llvm::BasicBlock *above = node->getIDom()->getBlock();
    const llvm::BasicBlock *below = node->getBlock();
    if (llvm::is_contained(llvm::successors(above), below) &&
        tree.dominates(llvm::BasicBlockEdge(above, below), below))
      if (const auto taken = conditionsToReach(
              *above->getTerminator(), [&](const llvm::BasicBlock *to) { return to == below; }))
        llvm::append_range(guards, llvm::reverse(withImplied(*taken)));
    for (llvm::Instruction &instruction : llvm::reverse(*above))
      if (auto *assume = llvm::dyn_cast<llvm::AssumeInst>(&instruction))
        llvm::append_range(guards, conjunctsOf(*assume->getArgOperand(0), true));
  }
  std::ranges::reverse(guards);
  return guards;
}

std::vector<Comparison> guardsOfEdge(llvm::BasicBlock &from, const llvm::BasicBlock &to,
                                     const llvm::DominatorTree &tree,
                                     const llvm::BasicBlock *since) {
  std::vector<Comparison> guards = guardsOf(from, tree, since);
  if (const auto taken = conditionsToReach(
          *from.getTerminator(), [&](const llvm::BasicBlock *block) { return block == &to; }))
    llvm::append_range(guards, withImplied(*taken));
  return guards;
}

std::optional<Choice> asChoice(llvm::Value &value, const llvm::DominatorTree &tree) {
  if (auto *select = llvm::dyn_cast<llvm::SelectInst>(&value))
    return Choice{select->getCondition(), select->getTrueValue(), select->getFalseValue()};
  const auto *phi = llvm::dyn_cast<llvm::PHINode>(&value);
  if (phi == nullptr || phi->getNumIncomingValues() != 2 ||
      !tree.isReachableFromEntry(phi->getParent()))
    return std::nullopt;
  const llvm::BasicBlock *fork = tree.getNode(phi->getParent())->getIDom()->getBlock();
  const auto *branch = llvm::dyn_cast<llvm::BranchInst>(fork->getTerminator());
  if (branch == nullptr || !branch->isConditional() ||
      branch->getSuccessor(0) == branch->getSuccessor(1))
    return std::nullopt;
  for (const unsigned first : {0U, 1U}) {
    const llvm::Use &ifTrue = phi->getOperandUse(first);
    const llvm::Use &ifFalse = phi->getOperandUse(1 - first);
    // A header's phi gets one value from before the loop and one from within; that is no choice.
    const bool joins = !tree.dominates(phi->getParent(), phi->getIncomingBlock(ifTrue)) &&
                       !tree.dominates(phi->getParent(), phi->getIncomingBlock(ifFalse));
    if (joins && tree.dominates(llvm::BasicBlockEdge(fork, branch->getSuccessor(0)), ifTrue) &&
        tree.dominates(llvm::BasicBlockEdge(fork, branch->getSuccessor(1)), ifFalse))
      return Choice{branch->getCondition(), ifTrue.get(), ifFalse.get()};
  }
  return std::nullopt;
}

} // namespace scevd
