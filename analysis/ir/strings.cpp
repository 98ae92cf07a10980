#include "analysis/ir/strings.h"

#include "analysis/ir/scope_facts.h"

#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>

namespace scevd {

std::vector<llvm::Instruction *> writersOfObject(llvm::Value &address, const Nest &nest,
                                                 Analyses &analyses) {
  if (longestStringAt(address)) // It is constant.
    return {};
  const llvm::Function &function = *nest.loop->getHeader()->getParent();
  llvm::BasicAAResult basic(function.getDataLayout(), function, analyses.library,
                            analyses.assumptions, &analyses.dominators);
  llvm::AAResults aliases(analyses.library);
  aliases.addAAResult(basic);
  const llvm::Value *object = llvm::getUnderlyingObjectAggressive(&address);
  const auto whole = llvm::MemoryLocation::getBeforeOrAfter(object);
  std::vector<llvm::Instruction *> writers;
  const auto blocks = nest.blocks(analyses.loops);
  const auto *made = llvm::dyn_cast<llvm::Instruction>(object);
  const bool isFixed = made == nullptr || !llvm::is_contained(blocks, made->getParent());
  for (llvm::BasicBlock *block : blocks)
    for (llvm::Instruction &instruction : *block)
      if (instruction.mayWriteToMemory() &&
          (!llvm::isa<llvm::LoadInst>(instruction) || instruction.isAtomic()) &&
          (!isFixed || returnsTwice(instruction) ||
           llvm::isModSet(aliases.getModRefInfo(&instruction, whole))))
        writers.push_back(&instruction);
  return writers;
}

} // namespace scevd
