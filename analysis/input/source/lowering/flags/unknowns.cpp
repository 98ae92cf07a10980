#include "analysis/input/source/lowering/flags/unknowns.h"

#include "analysis/ir/unsupported.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace scevd {
namespace {

// No identifier has a dot, so no function of the user's has these names.
constexpr llvm::StringLiteral valueName = "scevd.any";
constexpr llvm::StringLiteral pinName = "scevd.pin";
constexpr llvm::StringLiteral exposeName = "scevd.expose";

llvm::StringRef calleeName(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr ? call->getCalledOperand()->getName() : "";
}

llvm::Type *typeAt(llvm::Value &address) {
  if (const auto *local = llvm::dyn_cast<llvm::AllocaInst>(&address))
    return local->isArrayAllocation() ? nullptr : local->getAllocatedType();
  const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&address);
  return global != nullptr ? global->getValueType() : nullptr;
}

} // namespace

llvm::CallInst *Unknowns::call(llvm::StringRef name, llvm::Type &result, llvm::Value *argument,
                               llvm::MemoryEffects effects, bool captures) {
  llvm::SmallVector<llvm::Value *, 1> arguments;
  llvm::SmallVector<llvm::Type *, 1> types;
  if (argument != nullptr) {
    arguments.push_back(argument);
    types.push_back(argument->getType());
  }
  std::string full = name.str() + ".";
  llvm::raw_string_ostream(full) << (argument != nullptr ? *argument->getType() : result);
  auto *callee = llvm::cast<llvm::Function>(
      builder_.GetInsertBlock()
          ->getModule()
          ->getOrInsertFunction(full, llvm::FunctionType::get(&result, types, false))
          .getCallee());
  callee->setMemoryEffects(effects);
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->addFnAttr(llvm::Attribute::NoCallback);
  if (argument != nullptr && !captures)
    callee->addParamAttr(
        0, llvm::Attribute::getWithCaptureInfo(callee->getContext(), llvm::CaptureInfo::none()));
  llvm::CallInst *made = builder_.CreateCall(callee, arguments);
  tagUnsupported(*made, cause_);
  return made;
}

llvm::Value *Unknowns::value(llvm::Type &type) {
  return call(valueName, type, nullptr, llvm::MemoryEffects::inaccessibleMemOnly());
}

void Unknowns::overwrite(llvm::Value &address) {
  if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&address);
      global != nullptr && global->isConstant())
    return;
  if (llvm::Type *type = typeAt(address); type != nullptr && type->isSingleValueType())
    builder_.CreateStore(value(*type), &address);
  else
    overwriteAll(address);
}

void Unknowns::overwriteAll(llvm::Value &pointer) {
  call("scevd.overwrite", *builder_.getVoidTy(), &pointer, llvm::MemoryEffects::argMemOnly());
}

void Unknowns::synchronize() {
  tagUnsupported(*builder_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent), cause_);
}

llvm::Instruction &Unknowns::pin(llvm::AllocaInst &local, bool exposed) {
  const auto effects = llvm::MemoryEffects::inaccessibleMemOnly() |
                       llvm::MemoryEffects::argMemOnly(llvm::ModRefInfo::Ref);
  return *call(exposed ? exposeName : pinName, *builder_.getVoidTy(), &local, effects, exposed);
}

const llvm::Value *pinnedBy(const llvm::Instruction &instruction) {
  const llvm::StringRef name = calleeName(instruction);
  return name.starts_with(pinName) || name.starts_with(exposeName) ? instruction.getOperand(0)
                                                                   : nullptr;
}

void removeIdleUnknowns(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const llvm::StringRef name = calleeName(instruction);
    if (instruction.use_empty() && !instruction.hasValueHandle() &&
        (name.starts_with(valueName) || name.starts_with(pinName)))
      instruction.eraseFromParent();
  }
}

} // namespace scevd
