#include "analysis/program/world.h"

#include "analysis/ir/analyses.h"
#include "analysis/ir/unsupported.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace scevd {
namespace {

bool isDirectCall(const llvm::Use &use) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
  return call != nullptr && call->isCallee(&use) && call->getCalledFunction() != nullptr;
}

/// A program may define these in the C library's stead, or for it: `malloc`, `_sbrk`, `optind`.
bool belongsToLibrary(const llvm::GlobalObject &global) {
  static const llvm::StringSet<> names{"daylight", "environ",  "errno",  "getdate_err", "h_errno",
                                       "optarg",   "opterr",   "optind", "optopt",      "sbrk",
                                       "signgam",  "timezone", "close",  "lseek",       "isatty",
                                       "kill",     "getpid",   "raise",  "abort",       "exit"};
  const llvm::StringRef name = global.getName();
  const auto *function = llvm::dyn_cast<llvm::Function>(&global);
  llvm::LibFunc known{};
  return names.contains(name) || (name.starts_with("_") && !name.starts_with("_Z")) ||
         (function != nullptr && libraryInfoFor(*function).getLibFunc(name, known));
}

bool isHandler(const llvm::Function &function) {
  using namespace llvm::CallingConv;
  return function.hasFnAttribute("interrupt") || function.hasFnAttribute("signal") ||
         llvm::is_contained({X86_INTR, MSP430_INTR, AVR_INTR, AVR_SIGNAL, M68k_INTR},
                            function.getCallingConv());
}

using Functions = llvm::DenseSet<const llvm::Function *>;

/// It goes by the uses of functions, which are far fewer than their instructions.
Functions withCallees(Functions reached, const llvm::Module &module) {
  llvm::DenseMap<const llvm::Function *, std::vector<const llvm::Function *>> callees;
  for (const llvm::Function &function : module)
    for (const llvm::Use &use : function.uses())
      if (isDirectCall(use))
        callees[llvm::cast<llvm::CallBase>(use.getUser())->getFunction()].push_back(&function);
  llvm::SmallVector<const llvm::Function *> pending(reached.begin(), reached.end());
  while (!pending.empty())
    for (const llvm::Function *callee : callees[pending.pop_back_val()])
      if (reached.insert(callee).second)
        pending.push_back(callee);
  return reached;
}

} // namespace

World::World(llvm::Module &module, bool wholeProgram)
    : module(module), hasTeams(llvm::any_of(module,
                                            [](const llvm::Function &function) {
                                              return function.hasFnAttribute(threadsAttribute);
                                            })),
      wholeProgram_(wholeProgram) {
  noteAssembly(module.getModuleInlineAsm());
  for (const llvm::Function &function : module)
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call != nullptr && call->isInlineAsm())
        noteAssembly(llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString());
  deleteDeadFunctions();
  findEntries();
  findHandlers();
}

void World::noteAssembly(llvm::StringRef text) {
  // A dollar sign may be part of a name, where IR doubles it, or mark an operand.
  for (const char extra : {'_', '$'}) {
    const auto isInName = [&](char c) {
      return llvm::isAlnum(c) || c == '_' || c == extra || !llvm::isASCII(c);
    };
    for (llvm::StringRef rest = text; !rest.empty();
         rest = rest.drop_while(isInName).drop_until(isInName)) {
      std::string word = rest.take_while(isInName).str();
      word.erase(
          std::ranges::unique(word, [](char a, char b) { return a == '$' && b == '$'; }).begin(),
          word.end());
      inAssembly_.insert(word);
      if (word.starts_with("_")) // Some targets put one before each name.
        inAssembly_.insert(word.substr(1));
    }
  }
}

bool World::isExposed(const llvm::GlobalObject &global) const {
  // The linker adds a suffix to an internal name that clashes.
  const llvm::StringRef name =
      llvm::GlobalValue::dropLLVMManglingEscape(global.getName()).split('.').first;
  if (global.isDeclarationForLinker() || global.isInterposable() || isPlacedByHand(global) ||
      (!name.empty() && inAssembly_.contains(name)))
    return true;
  return !global.hasLocalLinkage() &&
         (!wholeProgram_ || name == "main" || global.hasDLLExportStorageClass() ||
          belongsToLibrary(global));
}

bool World::isEnteredUnseen(const llvm::Function &function) const {
  return isExposed(function) || isHandler(function) || function.isPresplitCoroutine() ||
         function.use_empty();
}

bool World::mayInterrupt(const llvm::Function &function) const {
  return isEntry(function) && &function != main_ &&
         (wholeProgram_ || isHandler(function) || !llvm::all_of(function.uses(), isDirectCall));
}

bool World::isUsedByHandler(const llvm::Value &address) const {
  return !underHandlers_.empty() && llvm::any_of(address.users(), [&](const llvm::User *user) {
    if (llvm::isa<llvm::GEPOperator>(user))
      return isUsedByHandler(*user);
    const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
    return instruction == nullptr || (!llvm::isa<llvm::LoadInst>(user) &&
                                      underHandlers_.contains(instruction->getFunction()));
  });
}

bool World::mayRunDuring(const llvm::Function &function, const llvm::Function &waiting) const {
  return isEntry(function) && (&function != main_ || underOtherEntries_.contains(&waiting));
}

void World::deleteDeadFunctions() {
  for (bool deleted = true; std::exchange(deleted, false);)
    for (llvm::Function &function : llvm::make_early_inc_range(module))
      if (function.use_empty() && !function.hasFnAttribute(Label::Home) &&
          (function.hasLocalLinkage() || function.hasFnAttribute(Label::Called)) &&
          !isExposed(function) && !isHandler(function)) {
        function.eraseFromParent();
        deleted = true;
      }
}

/// What no entry leads to must be entered in some way that is not seen, such as a vector table.
void World::findEntries() {
  for (const llvm::Function &function : module)
    if (isEnteredUnseen(function) || !llvm::all_of(function.uses(), isDirectCall))
      entries_.insert(&function);
  const Functions reached = withCallees(entries_, module);
  for (const llvm::Function &function : module)
    if (!reached.contains(&function))
      entries_.insert(&function);

  const llvm::Function *main = module.getFunction("main");
  if (!wholeProgram_ || main == nullptr || !main->use_empty())
    return;
  main_ = main;
  Functions others = entries_;
  others.erase(main);
  underOtherEntries_ = withCallees(std::move(others), module);
}

void World::findHandlers() {
  Functions handlers;
  for (const llvm::Function &function : module)
    if (!function.isDeclaration() && mayInterrupt(function))
      handlers.insert(&function);
  underHandlers_ = withCallees(std::move(handlers), module);
}

bool hasKnownBody(const llvm::Function &function) {
  return !function.isDeclarationForLinker() && !function.isInterposable() &&
         !function.hasFnAttribute(Label::Distrusted) &&
         !function.hasFnAttribute(llvm::Attribute::Naked) && !function.isPresplitCoroutine();
}

llvm::Function *bodyOf(const llvm::CallBase &call) {
  llvm::Function *callee = call.getCalledFunction();
  return callee != nullptr && hasKnownBody(*callee) ? callee : nullptr;
}

llvm::SmallVector<llvm::CallBase *> directCallsOf(llvm::Function &function) {
  llvm::SmallVector<llvm::CallBase *> calls;
  for (const llvm::Use &use : function.uses())
    if (isDirectCall(use))
      calls.push_back(llvm::cast<llvm::CallBase>(use.getUser()));
  return calls;
}

llvm::SmallVector<llvm::ReturnInst *> returnsOf(llvm::Function &function) {
  llvm::SmallVector<llvm::ReturnInst *> returns;
  for (llvm::BasicBlock &block : function)
    if (auto *exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator()))
      returns.push_back(exit);
  return returns;
}

bool hasCycle(const llvm::Function &function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

} // namespace scevd
