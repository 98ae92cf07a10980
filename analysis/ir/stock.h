#pragma once

#include "analysis/ir/analyses.h"
#include "analysis/model/loop.h"

namespace llvm {
class ModuleSlotTracker;
} // namespace llvm

namespace scevd {

/// What stock ScalarEvolution says of a function as written.
///
/// Its answers depend on the order of the questions. So this resident instance is asked in one
/// order only: the counts, as `opt`'s printer asks them, and on first demand every value.
class StockEvolution {
public:
  StockEvolution(llvm::Function &function, llvm::ModuleSlotTracker &slots);

  [[nodiscard]] const llvm::LoopInfo &loops() const { return analyses_.loops; }
  /// Nothing for a loop so far down a row that LLVM would take too long.
  [[nodiscard]] std::optional<LlvmCounts> countsOf(const llvm::Loop &loop) const;
  /// The most back edges that it allows.
  [[nodiscard]] std::optional<llvm::APInt> constantMaxOf(const llvm::Loop &loop) const;

  struct Expressions {
    const llvm::SCEV *own = nullptr;
    /// The value after each loop that holds it, where that is known.
    llvm::SmallVector<std::pair<const llvm::Loop *, const llvm::SCEV *>, 1> afterLoops;
  };
  /// `own` is null for a type that ScalarEvolution does not model.
  const Expressions &expressionsOf(const llvm::Value &value);

private:
  void askCounts(const llvm::Loop &loop, llvm::ModuleSlotTracker &slots);
  void askValue(llvm::Value &value, const llvm::Loop *innermost);

  llvm::Function &function_;
  Analyses analyses_;
  llvm::DenseSet<const llvm::Loop *> unasked_;
  llvm::DenseMap<const llvm::Loop *, LlvmCounts> counts_;
  llvm::DenseMap<const llvm::Loop *, llvm::APInt> constantMax_;
  llvm::DenseMap<const llvm::Value *, Expressions> values_;
};

} // namespace scevd
