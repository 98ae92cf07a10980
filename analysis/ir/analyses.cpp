#include "analysis/ir/analyses.h"

#include "analysis/ir/limits.h"

#include <llvm/IR/Module.h>

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <map>

namespace scevd {

std::optional<std::string> layoutFromTriple(llvm::StringRef triple, llvm::StringRef layout) {
  if (!layout.empty() || llvm::Triple(triple).getArch() == llvm::Triple::UnknownArch)
    return std::nullopt;
  return llvm::Triple(triple).computeDataLayout();
}

llvm::TargetLibraryInfo libraryInfoFor(const llvm::Function &function) {
  // Building the table takes longer than analysing a typical function.
  static std::map<std::string, llvm::TargetLibraryInfoImpl> byTriple;
  const llvm::Triple &triple = function.getParent()->getTargetTriple();
  return llvm::TargetLibraryInfo(byTriple.try_emplace(triple.str(), triple).first->second,
                                 &function);
}

bool returnsTwice(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr &&
         (call->hasFnAttr(llvm::Attribute::ReturnsTwice) ||
          call->getIntrinsicID() == llvm::Intrinsic::eh_sjlj_setjmp ||
          llvm::is_contained({"setjmp", "sigsetjmp", "savectx", "getcontext", "vfork"},
                             call->getCalledOperand()->getName().ltrim('_')));
}

bool callsSetjmp(const llvm::Function &function) {
  return llvm::any_of(llvm::instructions(function), returnsTwice);
}

bool isPlacedByHand(const llvm::GlobalObject &global) {
  const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  return global.hasSection() || (variable != nullptr && variable->hasImplicitSection());
}

unsigned tripMultipleOf(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
  const LimitScope usual({{"scev-addops-inline-threshold", 500}});
  return evolution.getSmallConstantTripMultiple(&loop);
}

Analyses::Analyses(llvm::Function &function)
    : library(libraryInfoFor(function)), assumptions(function), dominators(function),
      loops(dominators), evolution(function, library, assumptions, dominators, loops) {}

llvm::ArrayRef<llvm::Instruction *>
Analyses::listOf(List &list, bool (*belongs)(const llvm::Instruction &)) const {
  if (!list) {
    list.emplace();
    for (llvm::Instruction &each : llvm::instructions(*dominators.getRoot()->getParent()))
      if (belongs(each))
        list->push_back(&each);
  }
  return *list;
}

bool Analyses::hasOnlyLoops() const {
  if (!hasOnlyLoops_) {
    llvm::ReversePostOrderTraversal<const llvm::Function *> order(
        dominators.getRoot()->getParent());
    hasOnlyLoops_ =
        setjmps().empty() && !llvm::containsIrreducibleCFG<const llvm::BasicBlock *>(order, loops);
  }
  return *hasOnlyLoops_;
}

llvm::ArrayRef<llvm::Instruction *> Analyses::setjmps() const {
  return listOf(setjmps_, returnsTwice);
}

llvm::ArrayRef<llvm::Instruction *> Analyses::divisions() const {
  return listOf(divisions_, [](const llvm::Instruction &each) {
    return each.isIntDivRem() && !llvm::isa<llvm::Constant>(each.getOperand(1));
  });
}

llvm::ArrayRef<llvm::Instruction *> Analyses::writers() const {
  return listOf(writers_, [](const llvm::Instruction &each) { return each.mayWriteToMemory(); });
}

std::optional<std::uint64_t> sizeOfVariable(const llvm::Value &object) {
  if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&object)) {
    const std::optional<llvm::TypeSize> size = local->getAllocationSize(local->getDataLayout());
    return size && size->isFixed() ? std::optional(size->getFixedValue()) : std::nullopt;
  }
  // A declared object may be a linker's mark, and one in a section part of a table.
  const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&object);
  if (global == nullptr || !global->hasInitializer() || global->isInterposable() ||
      isPlacedByHand(*global))
    return std::nullopt;
  return global->getDataLayout().getTypeAllocSize(global->getValueType()).getFixedValue();
}

} // namespace scevd
