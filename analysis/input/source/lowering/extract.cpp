#include "analysis/input/source/lowering/extract.h"

#include "analysis/ir/analyses.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace scevd {
namespace {

/// Declares each global in the new module as the copy first refers to it.
class Declarer final : public llvm::ValueMaterializer {
public:
  explicit Declarer(llvm::Module &module) : module_(module) {}

  llvm::Value *materialize(llvm::Value *value) override {
    auto *global = llvm::dyn_cast<llvm::GlobalValue>(value);
    if (global == nullptr)
      return nullptr;
    if (llvm::Value *known = copies_.lookup(global))
      return known;
    auto *alias = llvm::dyn_cast<llvm::GlobalAlias>(global);
    llvm::Value *copy = alias != nullptr ? declareAlias(*alias) : declare(*global);
    return copies_[global] = copy;
  }

private:
  /// Two names for one object must not look like two objects, nor a weak name like its default.
  llvm::Value *declareAlias(llvm::GlobalAlias &alias) {
    llvm::GlobalObject *object = alias.getAliaseeObject();
    const auto *next = llvm::dyn_cast<llvm::GlobalAlias>(alias.getAliasee());
    const bool isWeak = alias.isInterposable() || (next != nullptr && next->isInterposable());
    if (object == nullptr || (isWeak && llvm::isa<llvm::Function>(object)))
      return declare(alias);
    auto *target = llvm::cast<llvm::Constant>(materialize(object));
    if (!isWeak)
      return target;
    return llvm::GlobalAlias::create(alias.getValueType(), alias.getAddressSpace(),
                                     llvm::GlobalValue::WeakAnyLinkage, alias.getName(), target,
                                     &module_);
  }

  llvm::GlobalValue *declare(llvm::GlobalValue &global) {
    const auto linkage = global.hasExternalWeakLinkage() ? llvm::GlobalValue::ExternalWeakLinkage
                                                         : llvm::GlobalValue::ExternalLinkage;
    const llvm::StringRef name = global.hasPrivateLinkage() ? ".constant" : global.getName();
    if (auto *type = llvm::dyn_cast<llvm::FunctionType>(global.getValueType())) {
      auto *copy = llvm::Function::Create(type, linkage, global.getAddressSpace(), name, &module_);
      if (const auto *function = llvm::dyn_cast<llvm::Function>(&global))
        copy->setAttributes(function->getAttributes());
      if (!global.isDeclarationForLinker())
        copy->addFnAttr(Label::Defined);
      return copy;
    }
    auto *copy =
        new llvm::GlobalVariable(module_, global.getValueType(), false, linkage, nullptr, name,
                                 nullptr, global.getThreadLocalMode(), global.getAddressSpace());
    if (auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global)) {
      copy->setConstant(variable->isConstant());
      copy->setAlignment(variable->getAlign());
      if (variable->hasAttribute(Label::Local))
        copy->addAttribute(Label::Local);
      if (isSmallTable(*variable)) {
        copy->setInitializer(variable->getInitializer());
      } else if (variable->hasInitializer() && !variable->isInterposable() &&
                 !isPlacedByHand(*variable)) {
        // Its size is known, and its content is not.
        copy->setInitializer(llvm::Constant::getNullValue(variable->getValueType()));
        copy->setExternallyInitialized(true);
      }
    }
    return copy;
  }

  [[nodiscard]] bool isSmallTable(const llvm::GlobalVariable &variable) const {
    constexpr std::uint64_t mostBytes = 1024;
    return variable.isConstant() && variable.hasDefinitiveInitializer() &&
           !mayBeReplaced(variable) && !isPlacedByHand(variable) &&
           module_.getDataLayout().getTypeAllocSize(variable.getValueType()) <= mostBytes &&
           !variable.getInitializer()->needsRelocation();
  }

  llvm::Module &module_;
  llvm::DenseMap<const llvm::GlobalValue *, llvm::Value *> copies_;
};

} // namespace

std::string extract(llvm::Function &function, llvm::StringRef name) {
  llvm::stripDebugInfo(function);
  llvm::LLVMContext &context = function.getContext();
  const std::array unstable{context.getMDKindID("clang.decl.ptr"), context.getMDKindID("srcloc")};
  for (llvm::Instruction &instruction : llvm::instructions(function))
    for (const unsigned kind : unstable)
      instruction.setMetadata(kind, nullptr);

  llvm::Module module("", context);
  module.setTargetTriple(function.getParent()->getTargetTriple());
  module.setDataLayout(function.getDataLayout());
  auto *copy =
      llvm::Function::Create(function.getFunctionType(), llvm::GlobalValue::ExternalLinkage,
                             function.getAddressSpace(), name, &module);
  llvm::ValueToValueMapTy copies;
  copies[&function] = copy;
  for (auto [argument, copied] : llvm::zip(function.args(), copy->args())) {
    copied.setName(argument.getName());
    copies[&argument] = &copied;
  }
  Declarer declarer(module);
  llvm::SmallVector<llvm::ReturnInst *> returns;
  llvm::CloneFunctionInto(copy, &function, copies, llvm::CloneFunctionChangeType::ClonedModule,
                          returns, "", nullptr, nullptr, &declarer);
  copy->addFnAttr(Label::Source);
  std::string text;
  llvm::raw_string_ostream out(text);
  out.SetBuffered(); // The printer counts columns at each flush.
  module.print(out, nullptr);
  out.flush();
  return text;
}

} // namespace scevd
