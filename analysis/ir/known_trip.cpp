#include "analysis/ir/known_trip.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopIterator.h>

namespace scevd {
namespace {

class Follower {
public:
  Follower(const llvm::Loop &loop, const KnownValues &given, Analyses &analyses) : given_(given) {
    llvm::LoopBlocksRPO order(const_cast<llvm::Loop *>(&loop));
    order.perform(&analyses.loops);
    trip.reached.insert(loop.getHeader());
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> passed;
    for (llvm::BasicBlock *block : order) {
      passed.insert(block);
      if (!trip.reached.contains(block))
        continue;
      for (llvm::Instruction &instruction : *block)
        trip.values[&instruction] = evaluate(instruction, passed);
      for (const llvm::BasicBlock *next : successorsOf(*block->getTerminator())) {
        // Only a cycle that is no loop leads back to a block that was thought out of reach.
        trip.goesRound = trip.goesRound || next == loop.getHeader() ||
                         (passed.contains(next) && !trip.reached.contains(next));
        trip.edges.insert({block, next});
        trip.reached.insert(next);
      }
    }
  }

  KnownTrip trip;

private:
  llvm::Constant *constantOf(llvm::Value *value) const { return trip.constantOf(*value); }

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
      else if (trip.edges.contains({from, phi.getParent()}))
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
    if (llvm::Constant *given = given_.lookup(&instruction))
      return given;
    if (instruction.isTerminator() || instruction.getType()->isVoidTy() ||
        llvm::isa<llvm::FPMathOperator>(instruction))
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

  const KnownValues &given_;
};

} // namespace

llvm::Constant *KnownTrip::constantOf(llvm::Value &value) const {
  auto *constant = llvm::dyn_cast<llvm::Constant>(&value);
  return constant != nullptr ? constant : values.lookup(&value);
}

KnownTrip tripWith(const llvm::Loop &loop, const KnownValues &given, Analyses &analyses) {
  return std::move(Follower(loop, given, analyses).trip);
}

KnownTrip tripWithZeros(const llvm::Loop &loop,
                        const llvm::SmallPtrSetImpl<const llvm::Value *> &zeros,
                        Analyses &analyses) {
  KnownValues given;
  for (const llvm::Value *zero : zeros)
    given[zero] = llvm::Constant::getNullValue(zero->getType());
  return tripWith(loop, given, analyses);
}

} // namespace scevd
