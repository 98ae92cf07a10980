#include "analysis/program/replacements.h"

#include "analysis/ir/libc.h"
#include "analysis/ir/tags.h"

#include <llvm/IR/Module.h>

namespace scevd {

llvm::StringRef homeOf(const llvm::Function &function) {
  return function.getFnAttribute(Label::Home).getValueAsString();
}

void Replacements::add(llvm::Module &file, llvm::Module *program) {
  for (llvm::Function &function : file) {
    if (function.isDeclaration() || function.hasLocalLinkage())
      continue;
    const llvm::StringRef name = function.getName();
    const llvm::StringRef body = function.getFnAttribute(Label::Body).getValueAsString();
    if (bodies_.try_emplace(name, body).first->second != body)
      ambiguous_.insert(name);

    llvm::Function *other = program != nullptr ? program->getFunction(name) : nullptr;
    if (other == nullptr || other->isDeclarationForLinker() || function.isDeclarationForLinker())
      continue;
    for (llvm::Function *each : {&function, other})
      if (each->hasFnAttribute(Label::Source) && mayBeReplaced(*each)) {
        each->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
        ambiguous_.insert(name);
      }
  }
}

FactsByHome Replacements::apply(llvm::Module &program) const {
  const bool hasOwnAllocator = replacesAllocator(program);
  const bool hasOwnOutput = hooksOutput(program) && program.getTargetTriple().isOSLinux();
  llvm::DenseSet<const llvm::Function *> replaced;
  for (const llvm::Function &function : program) {
    const bool isOwn = !function.isDeclarationForLinker() && !function.hasLocalLinkage();
    if (function.hasFnAttribute(Label::StandIn)
            ? ambiguous_.contains(trustedName(function))
            : (isOwn && hasLibraryName(function)) || (hasOwnAllocator && isAllocator(function)) ||
                  (hasOwnOutput && isOutput(function)))
      replaced.insert(&function);
  }
  FactsByHome facts;
  if (replaced.empty() && ambiguous_.empty())
    return facts;
  for (llvm::Function &function : program) {
    std::vector<Fact> &own = facts[homeOf(function)] = {{Fact::Kind::TrustBroken}};
    for (const auto [position, value] : llvm::enumerate(valuesOf(function))) {
      auto *call = llvm::dyn_cast<llvm::CallBase>(value);
      if (call == nullptr ||
          !(replaced.contains(call->getCalledFunction()) || isReplacedCopy(*call)))
        continue;
      own.push_back(
          {.kind = Fact::Kind::Replaced, .subject = static_cast<std::uint32_t>(position)});
      if (call->getCalledFunction()->isDeclaration())
        forgetCallee(*call);
    }
  }
  return facts;
}

} // namespace scevd
