#include "analysis/ir/strings.h"

#include "analysis/ir/scope_facts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ValueTracking.h>

namespace scevd {
namespace {

using Loads = llvm::SmallPtrSetImpl<const llvm::Value *>;

class ZeroTripFinder {
public:
  ZeroTripFinder(const llvm::Loop &loop, const Loads &zeros, Analyses &analyses) : zeros_(zeros) {
    llvm::LoopBlocksRPO order(const_cast<llvm::Loop *>(&loop));
    order.perform(&analyses.loops);
    trip.reached.insert(loop.getHeader());
    llvm::SmallPtrSet<const llvm::BasicBlock *, 16> passed;
    for (llvm::BasicBlock *block : order) {
      passed.insert(block);
      if (!trip.reached.contains(block))
        continue;
      for (llvm::Instruction &instruction : *block)
        known_[&instruction] = evaluate(instruction, passed);
      for (const llvm::BasicBlock *next : successorsOf(*block->getTerminator())) {
        // Only a cycle that is no loop leads back to a block that was thought out of reach.
        trip.goesRound = trip.goesRound || next == loop.getHeader() ||
                         (passed.contains(next) && !trip.reached.contains(next));
        trip.edges.insert({block, next});
        trip.reached.insert(next);
      }
    }
  }

  ZeroTrip trip;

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
    if (zeros_.contains(&instruction))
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

  const Loads &zeros_;
  llvm::DenseMap<const llvm::Value *, llvm::Constant *> known_;
};

} // namespace

ZeroTrip tripWithZeros(const llvm::Loop &loop, const Loads &zeros, Analyses &analyses) {
  return ZeroTripFinder(loop, zeros, analyses).trip;
}

std::vector<llvm::Instruction *> writersOfObject(llvm::Value &address, const llvm::Loop &loop,
                                                 Analyses &analyses) {
  if (longestStringAt(address)) // It is constant.
    return {};
  const llvm::Function &function = *loop.getHeader()->getParent();
  llvm::BasicAAResult basic(function.getDataLayout(), function, analyses.library,
                            analyses.assumptions, &analyses.dominators);
  llvm::AAResults aliases(analyses.library);
  aliases.addAAResult(basic);
  const llvm::Value *object = llvm::getUnderlyingObjectAggressive(&address);
  const auto whole = llvm::MemoryLocation::getBeforeOrAfter(object);
  std::vector<llvm::Instruction *> writers;
  for (llvm::BasicBlock *block : loop.blocks())
    for (llvm::Instruction &instruction : *block)
      if (instruction.mayWriteToMemory() &&
          (!llvm::isa<llvm::LoadInst>(instruction) || instruction.isAtomic()) &&
          (!loop.isLoopInvariant(object) || returnsTwice(instruction) ||
           llvm::isModSet(aliases.getModRefInfo(&instruction, whole))))
        writers.push_back(&instruction);
  return writers;
}

} // namespace scevd
