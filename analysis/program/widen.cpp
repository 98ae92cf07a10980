#include "analysis/program/widen.h"

#include "analysis/ir/promotion.h"
#include "analysis/program/findings.h"
#include "analysis/program/replacements.h"
#include "analysis/program/targets.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace scevd {
namespace {

std::unique_ptr<llvm::Module> parseText(const std::string &text, llvm::LLVMContext &context) {
  auto module = std::make_unique<llvm::Module>("", context);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});
  sources.setDiagHandler([](const llvm::SMDiagnostic &, void *) {}); // Warnings.
  llvm::SMDiagnostic error;
  if (llvm::LLParser(text, sources, error, module.get(), nullptr, context)
          .Run(/*UpgradeDebugInfo=*/false, layoutFromTriple))
    throw InvalidIr(error.getMessage().str());
  llvm::StripDebugInfo(*module);
  bool brokenDebugInfo = false;
  std::string report;
  if (llvm::raw_string_ostream out(report); llvm::verifyModule(*module, &out, &brokenDebugInfo))
    throw InvalidIr(report.substr(0, report.find('\n')));
  return module;
}

std::unique_ptr<llvm::Module> read(const WholeModule &whole, std::size_t index,
                                   llvm::LLVMContext &context) {
  context.setDiscardValueNames(whole.fromSource);
  std::unique_ptr<llvm::Module> module =
      whole.fromSource
          ? llvm::cantFail(llvm::parseBitcodeFile(llvm::MemoryBufferRef(whole.bytes, ""), context))
          : parseText(whole.bytes, context);
  for (llvm::Function &function : *module) {
    function.removeFnAttr(Label::Home);
    if (function.isDeclaration())
      continue;
    if (whole.fromSource) {
      function.addFnAttr(Label::Source);
      noteModuleOfCalls(function, index);
    }
    // Linking renames internal functions, and keeps one of several copies of an inline one.
    if (hasCycle(function))
      function.addFnAttr(Label::Home, std::to_string(index) + ":" + function.getName().str());
  }
  return module;
}

void keepError(const llvm::DiagnosticInfo *diagnostic, void *text) {
  llvm::raw_string_ostream out(*static_cast<std::string *>(text));
  llvm::DiagnosticPrinterRawOStream printer(out);
  if (diagnostic->getSeverity() == llvm::DS_Error)
    diagnostic->print(printer);
}

/// C widens a small integer anew for each use, and LazyValueInfo learns nothing from a test of one
/// copy about another. A test against a constant that fits is the same on the integer itself.
void narrowComparisons(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *test = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
    if (test == nullptr || !test->getType()->isIntegerTy() ||
        !llvm::isa<llvm::ZExtInst, llvm::SExtInst>(test->getOperand(0)))
      continue;
    const bool isSigned = llvm::isa<llvm::SExtInst>(test->getOperand(0));
    llvm::Value *small = llvm::cast<llvm::CastInst>(test->getOperand(0))->getOperand(0);
    const unsigned bits = small->getType()->getIntegerBitWidth();
    const auto *limit = llvm::dyn_cast<llvm::ConstantInt>(test->getOperand(1));
    if (limit == nullptr ||
        !(isSigned ? limit->getValue().isSignedIntN(bits) : limit->getValue().isIntN(bits)))
      continue;
    if (!isSigned)
      test->setPredicate(test->getUnsignedPredicate());
    test->setSameSign(false);
    test->setOperand(0, small);
    test->setOperand(1, llvm::ConstantInt::get(small->getType(), limit->getValue().trunc(bits)));
  }
}

/// A callee may change its copy of a struct though the original is constant, so the two must be
/// two objects. No local variable is constant, and one stands for its copies too.
void copyStructArguments(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    for (unsigned index = 0; call != nullptr && index < call->arg_size(); ++index) {
      llvm::Value *original = call->getArgOperand(index);
      if (!call->isByValArgument(index) ||
          llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(original)))
        continue;
      llvm::Type *type = call->getParamByValType(index);
      llvm::Value *copy = llvm::IRBuilder<>(&function.getEntryBlock().front())
                              .CreateAlloca(type, original->getType()->getPointerAddressSpace());
      llvm::IRBuilder<>(call).CreateMemCpy(copy, {}, original, {},
                                           function.getDataLayout().getTypeAllocSize(type));
      call->setArgOperand(index, copy);
    }
  }
}

using FactsFound = llvm::function_ref<void(llvm::StringRef home, const std::vector<Fact> &)>;

FactsByHome analyse(llvm::Module &module, bool wholeProgram, CallTargets *targets = nullptr,
                    FactsFound onFound = nullptr) {
  const World world(module, wholeProgram);
  std::vector<std::pair<llvm::Function *, Positions>> subjects;
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (function.hasFnAttribute(Label::Home)) {
      const std::vector<llvm::Value *> values = valuesOf(function);
      subjects.emplace_back(&function, Positions(values.begin(), values.end()));
    }
    forgetProgress(function);
    promoteVariables(function);
    narrowComparisons(function);
    copyStructArguments(function);
  }
  ModuleAnalyses analyses(world);
  FactsByHome found;
  for (const auto &[function, positions] : subjects) {
    const llvm::StringRef home = homeOf(*function);
    found[home] = factsFor(*function, positions, analyses);
    if (onFound)
      onFound(home, found[home]);
  }
  if (targets != nullptr)
    *targets = findTargets(module, analyses.pointers);
  return found;
}

/// Whether its uses rest on no other module replacing it. None does in a whole program, and IR says
/// by a flag of its module whether one may.
bool needsTrust(const llvm::GlobalObject &global, bool wholeProgram) {
  const auto *function = llvm::dyn_cast<llvm::Function>(&global);
  if (global.use_empty() || (function != nullptr && function->hasFnAttribute(Label::StandIn)))
    return !global.use_empty();
  const auto isSource = [](const llvm::Function &each) {
    return each.hasFnAttribute(Label::Source);
  };
  return !wholeProgram && global.hasExternalLinkage() && mayBeReplaced(global) &&
         (function != nullptr || llvm::cast<llvm::GlobalVariable>(global).isConstant()) &&
         llvm::any_of(*global.getParent(), isSource);
}

/// What is found only with trust in such bodies says so. Only without any is `onFound` called.
FactsByHome analyseWithAndWithoutTrust(llvm::Module &module, bool wholeProgram,
                                       CallTargets &targets, FactsFound onFound) {
  const auto isAtStake = [&](const llvm::GlobalObject &each) {
    return needsTrust(each, wholeProgram);
  };
  if (llvm::none_of(module, isAtStake) && llvm::none_of(module.globals(), isAtStake))
    return analyse(module, wholeProgram, &targets, onFound);
  const std::unique_ptr<llvm::Module> wary = llvm::CloneModule(module);
  for (llvm::Function &function : llvm::make_filter_range(*wary, isAtStake)) {
    function.addFnAttr(Label::Distrusted);
    if (function.isDeclaration())
      for (llvm::CallBase *call : directCallsOf(function))
        distrust(*call);
  }
  for (llvm::GlobalVariable &table : llvm::make_filter_range(wary->globals(), isAtStake))
    table.setExternallyInitialized(true);
  for (llvm::Function &function : llvm::make_filter_range(module, isAtStake))
    for (llvm::CallBase *call : directCallsOf(function))
      trust(*call);
  FactsByHome found = analyse(*wary, wholeProgram);
  for (const auto &[home, trusting] : analyse(module, wholeProgram, &targets)) {
    std::vector<Fact> &facts = found[home];
    const std::set<Fact> certain(facts.begin(), facts.end());
    for (Fact fact : trusting)
      if (!certain.contains(fact)) {
        fact.trust |= Trust::NoInterposition;
        facts.push_back(fact);
      }
  }
  return found;
}

std::vector<FactsByFunction> factsByFile(llvm::Module &module, const Replacements &replacements,
                                         std::size_t files, bool wholeProgram,
                                         const EarlyFacts &early) {
  llvm::StringMap<std::size_t> sizes;
  FactsByFunction awaited;
  for (const llvm::Function &function : module)
    if (const llvm::StringRef home = homeOf(function); !home.empty()) {
      sizes[home] = function.arg_size() + function.getInstructionCount();
      awaited.try_emplace(home.split(':').second.str());
    }
  awaited.erase(""); // A function without a name gets no facts.
  if (early)
    early(awaited);
  const auto onFound = [&](llvm::StringRef home, const std::vector<Fact> &facts) {
    if (const std::string name = home.split(':').second.str(); early && awaited.contains(name))
      early({{name, encodeFacts(facts, sizes[home])}});
  };
  const FactsByHome withdrawn = wholeProgram ? replacements.apply(module) : FactsByHome();

  std::vector<FactsByFunction> found(files);
  CallTargets targets;
  for (auto &[home, facts] : analyseWithAndWithoutTrust(module, wholeProgram, targets, onFound)) {
    llvm::append_range(facts, withdrawn.lookup(home));
    if (const auto [file, name] = home.split(':'); !name.empty())
      found[std::stoul(file.str())][name.str()] = encodeFacts(std::move(facts), sizes[home]);
  }
  for (const auto &[site, callees] : targets)
    if (const auto [file, mark] = llvm::StringRef(site).split(':'); !callees.empty())
      found[std::stoul(file.str())][targetsPrefix + mark.str()] = llvm::join(callees, "\n");
  return found;
}

} // namespace

std::vector<FactsByFunction> widen(const std::vector<WholeModule> &modules, bool wholeProgram,
                                   const EarlyFacts &early) {
  std::string error;
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack(keepError, &error);
  // Facts name values by their position. Only text cannot be read without their names.
  context.setDiscardValueNames(llvm::all_of(modules, std::mem_fn(&WholeModule::fromSource)));
  std::unique_ptr<llvm::Module> all;
  std::optional<llvm::Linker> linker;
  Replacements replacements;
  for (const auto [index, whole] : llvm::enumerate(modules)) {
    std::unique_ptr<llvm::Module> module = read(whole, index, context);
    replacements.add(*module, all.get());
    if (!all) {
      all = std::move(module);
      continue;
    }
    if (module->getDataLayout() != all->getDataLayout())
      throw std::runtime_error("its files are for different targets");
    if (!linker)
      linker.emplace(*all);
    if (linker->linkInModule(std::move(module)))
      throw std::runtime_error(error);
  }
  linker.reset();
  const bool isOneIrFile = !wholeProgram && !modules.front().fromSource;
  return factsByFile(*all, replacements, modules.size(), wholeProgram,
                     isOneIrFile ? early : nullptr);
}

} // namespace scevd
