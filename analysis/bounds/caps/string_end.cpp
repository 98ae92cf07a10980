// A walk along a string that cannot go on once it reads the final 0.
//
// On trip strlen(s), the walk's loads give 0. If the branches that this decides leave no path back
// to the header, no more than strlen(s) trips go round. A test of the byte against 0 alone passes
// just that often.

#include "analysis/bounds/caps/string_walk.h"
#include "analysis/bounds/rules/rules.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopIterator.h>

namespace scevd {
namespace {

/// Follows one trip with the walk's loads at 0.
class LastTrip {
public:
  LastTrip(const LoopFacts &given, const StringWalk &walk)
      : loop_(given.loop), analyses_(given.lifter.copy().analyses()), walk_(walk) {
    llvm::LoopBlocksRPO order(const_cast<llvm::Loop *>(&loop_));
    order.perform(&analyses_.loops);
    reached.insert(loop_.getHeader());
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> passed;
    for (llvm::BasicBlock *block : order) {
      passed.insert(block);
      if (!reached.contains(block))
        continue;
      for (llvm::Instruction &instruction : *block)
        known_[&instruction] = evaluate(instruction, passed);
      for (const llvm::BasicBlock *next : successorsOf(*block->getTerminator())) {
        // Only a cycle that is no loop leads back to a block that was thought out of reach.
        goesRound = goesRound || next == loop_.getHeader() ||
                    (passed.contains(next) && !reached.contains(next));
        edges_.insert({block, next});
        reached.insert(next);
      }
    }
  }

  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> reached;
  bool goesRound = false;

private:
  llvm::Constant *constantOf(llvm::Value *value) const {
    auto *constant = llvm::dyn_cast<llvm::Constant>(value);
    return constant != nullptr ? constant : known_.lookup(value);
  }

  llvm::SmallVector<llvm::BasicBlock *> successorsOf(llvm::Instruction &terminator) const {
    auto *branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
    auto *choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator);
    const bool decides = choice != nullptr || (branch != nullptr && branch->isConditional());
    const auto *value = decides ? llvm::dyn_cast_or_null<llvm::ConstantInt>(constantOf(
                                      branch ? branch->getCondition() : choice->getCondition()))
                                : nullptr;
    if (value == nullptr)
      return llvm::to_vector(llvm::successors(&terminator));
    return {branch != nullptr ? branch->getSuccessor(value->isOne() ? 0 : 1)
                              : choice->findCaseValue(value)->getCaseSuccessor()};
  }

  llvm::Constant *
  evaluateJoin(llvm::PHINode &phi,
               const llvm::SmallPtrSetImpl<const llvm::BasicBlock *> &passed) const {
    llvm::SmallPtrSet<llvm::Constant *, 2> values;
    for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks()))
      if (!passed.contains(from) || from == phi.getParent())
        return nullptr;
      else if (edges_.contains({from, phi.getParent()}))
        values.insert(constantOf(value));
    return values.size() == 1 ? *values.begin() : nullptr;
  }

  /// 0 is in no class of <ctype.h> but the control characters, whose bit in glibc's table is 2.
  llvm::Constant *evaluateCtype(llvm::Instruction &instruction) const {
    const auto callsTo = [](const llvm::Value *value, llvm::StringRef names) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(value);
      const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
      return callee != nullptr && callee->isDeclaration() && !call->isNoBuiltin() &&
             llvm::is_contained(llvm::split(names, ' '), callee->getName());
    };
    const auto isZero = [&](llvm::Value *value) {
      return constantOf(value) != nullptr && constantOf(value)->isNullValue();
    };
    if (callsTo(&instruction, "isalnum isalpha isblank isdigit isgraph islower isprint ispunct "
                              "isspace isupper isxdigit tolower toupper") &&
        isZero(instruction.getOperand(0)))
      return llvm::Constant::getNullValue(instruction.getType());
    auto *entry = llvm::dyn_cast_or_null<llvm::GetElementPtrInst>(
        llvm::getLoadStorePointerOperand(&instruction));
    auto *table =
        entry != nullptr ? llvm::dyn_cast<llvm::LoadInst>(entry->getPointerOperand()) : nullptr;
    if (table != nullptr && callsTo(table->getPointerOperand(), "__ctype_b_loc") &&
        llvm::all_of(entry->indices(), isZero) && instruction.getType()->isIntegerTy(16) &&
        instruction.getDataLayout().isLittleEndian())
      return llvm::ConstantInt::get(instruction.getType(), 2);
    return nullptr;
  }

  llvm::Constant *evaluate(llvm::Instruction &instruction,
                           const llvm::SmallPtrSetImpl<const llvm::BasicBlock *> &passed) const {
    if (walk_.loads.contains(&instruction))
      return llvm::Constant::getNullValue(instruction.getType());
    if (instruction.isTerminator() || instruction.getType()->isVoidTy())
      return nullptr;
    if (auto *phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
      return evaluateJoin(*phi, passed);
    if (llvm::Constant *known = evaluateCtype(instruction))
      return known;
    llvm::SmallVector<llvm::Constant *> operands;
    for (llvm::Value *operand : instruction.operand_values())
      if (operands.emplace_back(constantOf(operand)) == nullptr)
        return nullptr;
    return llvm::ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout());
  }

  const llvm::Loop &loop_;
  Analyses &analyses_;
  const StringWalk &walk_;
  llvm::DenseMap<const llvm::Value *, llvm::Constant *> known_;
  llvm::DenseSet<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> edges_;
};

} // namespace

std::vector<Cap> capsByStringEnd(const LoopFacts &given) {
  std::vector<Cap> caps;
  for (const StringWalk &walk : stringWalksOf(given))
    if (const LastTrip last(given, walk); !last.goesRound)
      caps.push_back({walk.length.value, walk.length.premises,
                      [reached = last.reached](const llvm::BasicBlock &block) {
                        return reached.contains(&block);
                      }});
  return caps;
}

std::optional<Limit> limitByStringEnd(const TestFacts &test) {
  const Comparison &stay = *test.test.stay;
  llvm::Value *byte = stay.left;
  while (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(byte))
    byte = llvm::cast<llvm::CastInst>(byte)->getOperand(0);
  const auto *zero = llvm::dyn_cast<llvm::ConstantInt>(stay.right);
  if (stay.predicate != llvm::CmpInst::ICMP_NE || zero == nullptr || !zero->isZero() ||
      !llvm::isa<llvm::LoadInst>(byte) || !byte->getType()->isIntegerTy(8) || !test.test.everyTrip)
    return std::nullopt;
  for (const StringWalk &walk : stringWalksOf({test.loop, test.lifter, test.recurrences}))
    if (walk.loads.contains(byte))
      return Limit{Limit::Kind::Exactly, walk.length.value, walk.length.premises};
  return std::nullopt;
}

} // namespace scevd
