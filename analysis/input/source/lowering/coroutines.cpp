#include "analysis/input/source/lowering/coroutines.h"

#include "analysis/input/source/lowering/generator.h"
#include "analysis/ir/tags.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace scevd {
namespace {

/// The promise's `unhandled_exception()`.
constexpr llvm::StringLiteral mangledHandler = "19unhandled_exceptionEv";

/// The body works on copies of the parameters, so those take their names.
void renameCopies(llvm::Function &function, const clang::FunctionDecl &declaration) {
  for (llvm::Instruction &local : function.getEntryBlock())
    if (const auto *copy = llvm::dyn_cast_or_null<clang::VarDecl>(declarationOf(local));
        copy != nullptr && copy->isImplicit() && copy->getIdentifier() != nullptr)
      for (const clang::ParmVarDecl *parameter : declaration.parameters())
        if (parameter->getIdentifier() == copy->getIdentifier())
          setDeclaration(local, *parameter);
}

void resumeAt(llvm::CallBase &suspension) {
  llvm::IRBuilder<> builder(&suspension);
  llvm::CallInst *wait = builder.CreateCall(
      suspension.getModule()->getOrInsertFunction(Label::Suspension, builder.getVoidTy()));
  wait->setDoesNotThrow();
  const bool isFinal = llvm::cast<llvm::Constant>(suspension.getArgOperand(1))->isOneValue();
  suspension.replaceAllUsesWith(builder.getInt8(isFinal ? 1 : 0));
  llvm::BasicBlock *block = suspension.getParent();
  suspension.eraseFromParent();
  llvm::ConstantFoldTerminator(block);
}

void leaveAfter(llvm::CallBase &handler) {
  for (llvm::Instruction &each : *handler.getParent())
    tag(each, Tag::Inlined);
  auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(&handler);
  llvm::changeToUnreachable(invoke != nullptr ? &invoke->getNormalDest()->front()
                                              : handler.getNextNode());
}

} // namespace

void straightenCoroutine(llvm::Function &function, const clang::FunctionDecl &declaration) {
  renameCopies(function, declaration);
  llvm::SmallVector<llvm::CallBase *> suspensions;
  llvm::CallBase *handler = nullptr;
  llvm::SmallVector<llvm::GlobalValue *> callees;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr)
      continue;
    if (callee->getIntrinsicID() == llvm::Intrinsic::coro_suspend)
      suspensions.push_back(call);
    else if (callee->getName().contains(mangledHandler))
      handler = call;
    if (!callee->isDeclaration())
      callees.push_back(callee);
  }
  // Some of their calls go with the ways that are cut.
  llvm::appendToCompilerUsed(*function.getParent(), callees);
  llvm::for_each(llvm::make_pointee_range(suspensions), resumeAt);
  if (handler != nullptr)
    leaveAfter(*handler);
  llvm::EliminateUnreachableBlocks(function);
}

} // namespace scevd
