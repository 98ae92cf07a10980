#include "analysis/cost/target.h"

#include "analysis/model/answer.h"

#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <map>

namespace scevd {
namespace {

constexpr llvm::StringLiteral cpuAttribute = "target-cpu";
constexpr llvm::StringLiteral tuneAttribute = "tune-cpu";
constexpr llvm::StringLiteral featuresAttribute = "target-features";

std::string attributeOf(const llvm::Function &function, llvm::StringRef name) {
  return function.getFnAttribute(name).getValueAsString().str();
}

void setAttribute(llvm::Function &function, llvm::StringRef name, llvm::StringRef value) {
  if (value.empty())
    function.removeFnAttr(name);
  else
    function.addFnAttr(name, value);
}

/// Which CPUs and triples go together is known only to each back end, which says no by ending the
/// process. While `action` runs, that is a BadQuestion instead. LLVM's frames are left without
/// clean-up, so the half-built object leaks; nothing refers to it yet.
template <typename Action> auto refusingFatalErrors(std::string what, Action action) {
  const llvm::ScopedFatalErrorHandler handler(
      [](void *subject, const char *reason, bool) {
        throw BadQuestion("LLVM rejects " + *static_cast<std::string *>(subject) + ": " +
                          llvm::StringRef(reason).trim().str());
      },
      &what);
  return action();
}

const llvm::TargetMachine &machineFor(const llvm::Triple &triple) {
  static std::map<std::string, std::unique_ptr<llvm::TargetMachine>> byTriple;
  if (byTriple.empty())
    registerTargets();
  if (const auto known = byTriple.find(triple.str()); known != byTriple.end())
    return *known->second;

  const std::string described = "target '" + triple.str() + "'";
  std::string ignored;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, ignored);
  if (target == nullptr || !target->hasTargetMachine())
    throw BadQuestion("unknown " + described + "; `llc-22 --version` lists the architectures");
  std::unique_ptr<llvm::TargetMachine> machine(refusingFatalErrors(
      described, [&] { return target->createTargetMachine(triple, "", "", {}, std::nullopt); }));
  return *byTriple.emplace(triple.str(), std::move(machine)).first->second;
}

bool namesArchitecture(const llvm::Triple &triple) {
  return !triple.getArchName().empty() && triple.getArchName() != "unknown";
}

} // namespace

void registerTargets() {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
}

CostTarget::CostTarget(const llvm::Function &function, const Question &question) {
  const llvm::Triple &own = function.getParent()->getTargetTriple();
  triple_ = question.target ? llvm::Triple(llvm::Triple::normalize(*question.target)) : own;
  if (question.target && triple_.getArch() == llvm::Triple::UnknownArch)
    triple_ = llvm::Triple(*question.target); // So that the error quotes it as it was typed.

  if (!question.target && !namesArchitecture(triple_)) {
    if (question.cpu)
      throw BadQuestion("CPU '" + *question.cpu + "' needs a target, and the module names none");
    return;
  }
  machine_ = &machineFor(triple_);

  // Features outrank the CPU, so they go when it does.
  if (question.cpu) {
    cpu_ = *question.cpu == "native" ? llvm::sys::getHostCPUName().str() : *question.cpu;
  } else if (triple_.getArch() == own.getArch()) {
    cpu_ = attributeOf(function, cpuAttribute);
    tuneCpu_ = attributeOf(function, tuneAttribute);
    features_ = attributeOf(function, featuresAttribute);
  }
  checkCpuName(cpu_);
  checkCpuName(tuneCpu_);
  checkCombination(function.getContext());
}

void CostTarget::checkCpuName(const std::string &name) const {
  if (!name.empty() && !machine_->getMCSubtargetInfo()->isCPUStringValid(name))
    throw BadQuestion("unknown CPU '" + name + "' for target '" + triple() +
                      "'; `llc-22 -mtriple=" + triple() + " -mcpu=help` lists them");
}

void CostTarget::checkCombination(llvm::LLVMContext &context) const {
  llvm::Module module("", context);
  llvm::Function *probe =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                             llvm::Function::ExternalLinkage, "", module);
  retarget(*probe);
  refusingFatalErrors("CPU '" + cpu() + "' for target '" + triple() + "'",
                      [&] { return machine_->getSubtargetImpl(*probe); });
}

void CostTarget::retarget(llvm::Function &function) const {
  if (machine_ == nullptr)
    return;
  llvm::Module &module = *function.getParent();
  module.setTargetTriple(triple_);
  // A layout that the module has is part of what its IR means, so it stays, as in `opt -mtriple`.
  if (module.getDataLayoutStr().empty())
    module.setDataLayout(machine_->createDataLayout());
  setAttribute(function, cpuAttribute, cpu_);
  setAttribute(function, tuneAttribute, tuneCpu_);
  setAttribute(function, featuresAttribute, features_);
}

llvm::TargetTransformInfo CostTarget::costModel(const llvm::Function &function) const {
  if (machine_ == nullptr)
    return llvm::TargetTransformInfo(function.getDataLayout());
  return machine_->getTargetTransformInfo(function);
}

} // namespace scevd
