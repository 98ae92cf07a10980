#include "analysis/input/source/naming/unset.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>

namespace scevd {

void Placeholders::plant(llvm::AllocaInst &local, llvm::Type &type, std::uint64_t offset) {
  llvm::IRBuilder<> builder(local.getParent(), local.getParent()->getFirstNonPHIOrDbgOrAlloca());
  if (!local.isStaticAlloca() || !local.comesBefore(&*builder.GetInsertPoint()))
    builder.SetInsertPoint(local.getNextNode());
  builder.SetCurrentDebugLocation({});
  llvm::Value *address = &local;
  if (offset != 0)
    address = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), address, offset);
  llvm::Value *placeholder = builder.CreateFreeze(llvm::PoisonValue::get(&type));
  builder.CreateStore(placeholder, address);
  planted_.emplace_back(placeholder);
}

void Placeholders::remove() {
  std::vector<llvm::WeakVH> pending;
  const auto replace = [&](llvm::Instruction &instruction, llvm::Constant &with) {
    for (llvm::User *user : instruction.users())
      pending.emplace_back(user);
    instruction.replaceAllUsesWith(&with);
    instruction.eraseFromParent();
  };
  for (llvm::Value *placeholder : std::exchange(planted_, {}))
    if (placeholder != nullptr)
      replace(*llvm::cast<llvm::Instruction>(placeholder),
              *llvm::UndefValue::get(placeholder->getType()));
  while (!pending.empty()) {
    auto *user = llvm::cast_or_null<llvm::Instruction>(pending.back());
    pending.pop_back();
    if (user == nullptr)
      continue;
    auto *store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr && store->isSimple() &&
        llvm::isa<llvm::UndefValue>(store->getValueOperand())) {
      llvm::Value *address = store->getPointerOperand();
      store->eraseFromParent();
      if (auto *member = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
          member != nullptr && member->use_empty())
        member->eraseFromParent();
    } else if (llvm::Constant *folded =
                   llvm::ConstantFoldInstruction(user, user->getDataLayout())) {
      replace(*user, *folded);
    }
  }
}

} // namespace scevd
