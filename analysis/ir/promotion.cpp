#include "analysis/ir/promotion.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace scevd {

void promoteVariables(llvm::Function &function) {
  llvm::SmallVector<llvm::AllocaInst *> variables;
  for (llvm::Instruction &instruction : function.getEntryBlock())
    if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        local != nullptr && llvm::isAllocaPromotable(local))
      variables.push_back(local);
  if (variables.empty())
    return;
  llvm::DominatorTree tree(function);
  llvm::PromoteMemToReg(variables, tree);
}

} // namespace scevd
