#include "analysis/input/source/lowering/call_links.h"

#include "analysis/demangled.h"
#include "analysis/input/source/lowering/extract.h"
#include "analysis/input/source/lowering/library/charging.h"
#include "analysis/input/source/notes.h"
#include "analysis/ir/tags.h"
#include "analysis/ir/trust.h"
#include "analysis/library/charges.h"
#include "analysis/library/positions.h"

#include <clang/AST/ASTLambda.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/StringSet.h>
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
  if (function.hasAvailableExternallyLinkage() && !function.getName().starts_with("_Z"))
    return Linkage::Alternative;
  if (mayBeReplaced(function) || function.isInterposable())
    return Linkage::Replaceable;
  return function.hasExternalLinkage() ? Linkage::Strong : Linkage::Inline;
}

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

/// Keeps the recursive ones, whose calls count, and the `named` ones that lead to any that is kept,
/// so that a chain of calls can be told.
void keepApartForWork(llvm::Module &module, const FunctionSet &named, FunctionSet &apart) {
  llvm::CallGraph graph(module);
  for (llvm::Function &function : module)
    graph.getExternalCallingNode()->addCalledFunction(nullptr, graph[&function]);
  for (llvm::Function &function : module) // It may hand itself to a routine.
    if (llvm::any_of(function.users(), [&](const llvm::User *user) {
          const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
          return instruction != nullptr && instruction->getFunction() == &function;
        }))
      apart.insert(&function);
  FunctionSet leading = apart;
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group)
    for (const llvm::CallGraphNode *node : *group) {
      const llvm::Function *function = node->getFunction();
      if (function == nullptr || (!group.hasCycle() && llvm::none_of(*node, [&](const auto &call) {
            return leading.contains(call.second->getFunction());
          })))
        continue;
      leading.insert(function);
      if (group.hasCycle() || named.contains(function))
        apart.insert(function);
    }
}

} // namespace

void prepareForWork(llvm::Module &module, llvm::ArrayRef<Survey> surveys,
                    llvm::ArrayRef<llvm::Function *> functions, FunctionSet &apart) {
  chargeLibrary(module, surveys, functions);
  markForWork(module);
  FunctionSet named;
  for (const auto [survey, function] : llvm::zip(surveys, functions))
    if (!clang::isLambdaCallOperator(survey.function))
      named.insert(function);
  keepApartForWork(module, named, apart);
}

IrUnitText unitOf(const llvm::Function &function, llvm::Function &code) {
  return {.text = extract(code, function.getName()), .function = function.getName().str()};
}

void addBareCallees(std::vector<SourceFunction> &functions, llvm::Module &module,
                    Preparation &preparation, const FlagLimits &limits) {
  llvm::StringSet<> done;
  for (const SourceFunction &function : functions)
    done.insert(function.unit.function);
  for (std::size_t next = 0; next < functions.size(); ++next)
    for (const std::string &name : std::vector(functions[next].links.callees)) {
      llvm::Function *callee = module.getFunction(name);
      if (callee == nullptr || callee->isDeclaration() || !done.insert(name).second)
        continue;
      SourceFunction bare{.name = withoutAnyTemplateArguments(briefName(name)),
                          .unit = {.function = name}};
      if (!limits.unsupported.contains(callee) && !callee->isPresplitCoroutine()) {
        removeDeadEnds(*callee);
        preparation.prepare(*callee);
        removePins(*callee);
        compareByPosition(*callee);
        bare.unit = unitOf(*callee, *callee);
      }
      bare.unit.notes = encodeNotes({.displayName = bare.name, .isBare = true});
      bare.links = linksOf(*callee, *callee);
      bare.links.isListed = false;
      functions.push_back(std::move(bare));
    }
}

CallLinks linksOf(const llvm::Function &function, const llvm::Function &code) {
  std::set<std::string> callees;
  std::set<std::string> sites;
  for (const llvm::Instruction &instruction : llvm::instructions(code))
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      const llvm::Function *callee = call->getCalledFunction();
      if (callee == nullptr || chargeOf(*call) || !isFree(*callee))
        for (std::string &name : calleesOf(*call))
          callees.insert(std::move(name));
      // Another file of the program may have its own `malloc` or `strlen`.
      if (callee != nullptr && callee->isDeclaration() && !callee->isIntrinsic() &&
          !callee->hasFnAttribute(Label::Model))
        callees.insert(callee->getName().str());
      if (call->getAttributes().hasFnAttr(Label::Site) && paymentOf(*call).empty())
        sites.insert(call->getFnAttr(Label::Site).getValueAsString().str());
    }
  return {
      linkageOf(function), true, {callees.begin(), callees.end()}, {sites.begin(), sites.end()}};
}

} // namespace scevd
