#include "analysis/input/source/lowering/call_links.h"

#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"
#include "analysis/library/charges.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

#include <set>

namespace scevd {
namespace {

Linkage linkageOf(const llvm::Function &function) {
  if (function.hasLocalLinkage())
    return Linkage::Local;
  if (llvm::GlobalValue::isInterposableLinkage(function.getLinkage()))
    return Linkage::Weak;
  if (mayBeReplaced(function) || function.isInterposable())
    return Linkage::Replaceable;
  return function.hasExternalLinkage() ? Linkage::Strong : Linkage::Inline;
}

} // namespace

void markForWork(llvm::Module &module) {
  for (llvm::GlobalVariable &variable : module.globals())
    if (variable.hasLocalLinkage())
      variable.addAttribute(Label::Local);
  for (llvm::Function &function : module) {
    unsigned ordinal = 0;
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call != nullptr && call->isIndirectCall())
        call->addFnAttr(
            llvm::Attribute::get(module.getContext(), Label::Site,
                                 (function.getName() + "#" + llvm::Twine(ordinal++)).str()));
  }
}

llvm::DenseSet<const llvm::Function *> recursiveFunctionsOf(llvm::Module &module) {
  llvm::CallGraph graph(module);
  for (llvm::Function &function : module)
    graph.getExternalCallingNode()->addCalledFunction(nullptr, graph[&function]);
  llvm::DenseSet<const llvm::Function *> recursive;
  for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
    if (cycle.hasCycle())
      for (const llvm::CallGraphNode *node : *cycle)
        recursive.insert(node->getFunction());
  return recursive;
}

CallLinks linksOf(const llvm::Function &function, const llvm::Function &code) {
  std::set<std::string> callees;
  std::set<std::string> sites;
  for (const llvm::Instruction &instruction : llvm::instructions(code))
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      if (call->getCalledFunction() == nullptr || isChargeMarker(*call) ||
          !isFree(*call->getCalledFunction()))
        for (std::string &name : calleesOf(*call))
          callees.insert(std::move(name));
      if (call->getAttributes().hasFnAttr(Label::Site) && paymentOf(*call).empty())
        sites.insert(call->getFnAttr(Label::Site).getValueAsString().str());
    }
  return {
      linkageOf(function), true, {callees.begin(), callees.end()}, {sites.begin(), sites.end()}};
}

} // namespace scevd
