#include "analysis/program/targets.h"

#include <llvm/IR/InstIterator.h>

namespace scevd {
namespace {

constexpr llvm::StringLiteral nameAttribute = "scevd.name";

llvm::CallBase *asMarked(llvm::Instruction &instruction) {
  auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && call->getAttributes().hasFnAttr(Label::Site) ? call : nullptr;
}

} // namespace

void noteModuleOfCalls(llvm::Function &function, std::size_t index) {
  const auto within = [&](llvm::StringRef name) {
    return std::to_string(index) + ":" + name.str();
  };
  function.addFnAttr(nameAttribute, within(function.getName()));
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (llvm::CallBase *call = asMarked(instruction))
      call->addFnAttr(
          llvm::Attribute::get(function.getContext(), Label::Site,
                               within(call->getFnAttr(Label::Site).getValueAsString())));
}

// Inlining has made copies of some calls, and one copy that is unknown spoils them all.
CallTargets findTargets(llvm::Module &module, Pointers &pointers) {
  CallTargets targets;
  std::set<std::string> unknown;
  const auto isSource = [](const llvm::Function &each) {
    return each.hasFnAttribute(Label::Source);
  };
  for (llvm::Function &function : llvm::make_filter_range(module, isSource))
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      const llvm::CallBase *call = asMarked(instruction);
      if (call == nullptr)
        continue;
      const std::string mark = call->getFnAttr(Label::Site).getValueAsString().str();
      const auto callees = pointers.trusting().pointsTo.calleesOf(*call);
      for (const llvm::Function *callee : callees)
        targets[mark].insert(callee->getFnAttribute(nameAttribute).getValueAsString().str());
      if (callees.empty() || targets[mark].contains(""))
        unknown.insert(mark);
    }
  std::erase_if(targets, [&](const auto &each) { return unknown.contains(each.first); });
  return targets;
}

} // namespace scevd
