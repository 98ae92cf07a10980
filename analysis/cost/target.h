#pragma once

#include "analysis/model/question.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/TargetParser/Triple.h>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace scevd {

/// May be called again.
void registerTargets();

/// The machine whose cost model answers a question.
class CostTarget {
public:
  /// The function's own triple and CPU, unless the question overrides them. Throws BadQuestion
  /// for one that LLVM does not know, or for a pair that it rejects.
  CostTarget(const llvm::Function &function, const Question &question);

  /// Makes a scratch function and its module name this target.
  void retarget(llvm::Function &function) const;
  /// The cost model for a function that has been retargeted.
  [[nodiscard]] llvm::TargetTransformInfo costModel(const llvm::Function &function) const;

  /// Empty when there is no triple, and so only LLVM's target-independent model.
  [[nodiscard]] const std::string &triple() const { return triple_.str(); }
  [[nodiscard]] std::string cpu() const { return cpu_.empty() ? "generic" : cpu_; }

private:
  void checkCpuName(const std::string &name) const;
  void checkCombination(llvm::LLVMContext &context) const;

  llvm::Triple triple_;
  std::string cpu_;
  std::string tuneCpu_;
  std::string features_;
  const llvm::TargetMachine *machine_ = nullptr;
};

} // namespace scevd
