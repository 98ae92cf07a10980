#include "analysis/input/source/lowering/volatiles.h"

#include "analysis/input/source/lowering/generator.h"
#include "analysis/ir/analyses.h"
#include "analysis/ir/tags.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace scevd {

void settleVolatiles(llvm::MutableArrayRef<LocatedLoop> loops, llvm::Function &function) {
  if (callsSetjmp(function)) // There `volatile` keeps a variable's value over the jump.
    return;
  for (llvm::Instruction &local : function.getEntryBlock()) {
    const auto *variable = llvm::dyn_cast_or_null<clang::VarDecl>(declarationOf(local));
    const auto isOwnAccess = [&](const llvm::User *user) {
      const auto *store = llvm::dyn_cast<llvm::StoreInst>(user);
      return llvm::isa<llvm::LoadInst, llvm::LifetimeIntrinsic>(user) ||
             (store != nullptr && store->getValueOperand() != &local);
    };
    if (variable == nullptr || !variable->getType().isVolatileQualified() ||
        !variable->getType()->isIntegerType() || !llvm::all_of(local.users(), isOwnAccess))
      continue;
    function.addFnAttr(Label::PrivateVolatile);
    llvm::SmallVector<llvm::BasicBlock *> readers;
    for (llvm::User *user : local.users())
      if (auto *load = llvm::dyn_cast<llvm::LoadInst>(user)) {
        load->setVolatile(false);
        readers.push_back(load->getParent());
      } else if (auto *store = llvm::dyn_cast<llvm::StoreInst>(user)) {
        store->setVolatile(false);
      }
    for (LocatedLoop &loop : loops)
      if (llvm::SmallVector<llvm::BasicBlock *> from = readers;
          loop.header != nullptr && !from.empty() &&
          llvm::isPotentiallyReachableFromMany(from, llvm::cast<llvm::BasicBlock>(loop.header),
                                               nullptr))
        loop.notes.privateVolatiles.push_back(variable->getNameAsString());
  }
}

} // namespace scevd
