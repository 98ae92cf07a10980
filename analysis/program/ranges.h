#pragma once

// An argument is one of the values that its callers pass, a result one of those that are returned,
// and a load one of those that are stored, in whatever order. Each of these is bounded where it is
// computed, from the ranges of what it is computed from. A range that would rest on itself is taken
// as full, so each step is sound alone. The calling context narrows two of them: a load to the
// writes that can be the last before it, and a result to what this call's arguments allow.

#include "analysis/ir/analyses.h"
#include "analysis/program/contexts/last_writes.h"
#include "analysis/program/pointers/region_objects.h"
#include "analysis/program/ring_cell.h"

#include <llvm/Analysis/LazyValueInfo.h>

namespace scevd {

/// The instructions and arguments that `roots` are computed from, with the roots, nearest first.
/// Loads and calls are not looked into, unless `throughLoads` asks for the loads' addresses.
std::vector<llvm::Value *> sliceOf(llvm::ArrayRef<llvm::Value *> roots, std::size_t most,
                                   bool throughLoads);

/// The branches that decide whether a block is reached, nearest first.
llvm::SmallVector<llvm::Value *> branchesAbove(const llvm::BasicBlock &block,
                                               const llvm::DominatorTree &tree);

/// Finds ranges on demand, and notes them in the module.
class Ranges {
public:
  Ranges(const World &world, Objects &objects, Effects &effects, Pointers &pointers)
      : world_(world), objects_(objects), effects_(effects), pointers_(pointers),
        lastWrites_(world, effects, pointers) {}

  /// Of an integer argument, load or call of up to 64 bits. Absent for other values, and if nothing
  /// is known.
  std::optional<llvm::ConstantRange> of(llvm::Value &value);
  /// Of such a load, if trust in the library says more. No other range rests on it.
  std::optional<llvm::ConstantRange> onTrust(llvm::LoadInst &load);
  /// Of an integer, where an instruction uses it.
  llvm::ConstantRange at(llvm::Use &use);

  bool callsSetjmp(const llvm::Function &function);
  const llvm::DominatorTree &dominatorsOf(llvm::Function &function) {
    return analysesOf(function).dominators;
  }

private:
  struct Local {
    explicit Local(llvm::Function &function);

    Analyses analyses;
    llvm::LazyValueInfo lazy;
  };

  Analyses &analysesOf(llvm::Function &function) {
    return locals_.try_emplace(&function, function).first->second.analyses;
  }
  llvm::ConstantRange ofArgument(llvm::Argument &argument);
  llvm::ConstantRange ofResult(llvm::Function &function);
  llvm::ConstantRange ofLoad(llvm::LoadInst &load, bool trustsLibrary);
  llvm::ConstantRange ofCall(llvm::CallBase &call);
  llvm::ConstantRange ofCells(const Cells &cells, llvm::IntegerType &type);
  llvm::ConstantRange ofCell(const Object &object, std::int64_t start, llvm::IntegerType &type,
                             llvm::ArrayRef<OwnStep> without);
  std::vector<OwnStep> ownStepsOf(const Object &object, std::int64_t start,
                                  const llvm::IntegerType &type);
  llvm::ConstantRange written(const Write &write, std::int64_t skipped, llvm::IntegerType &type);
  /// Whether the write only lowers the cell's own value, as a signed or as an unsigned number.
  enum class Lowering : std::uint8_t { None, Signed, Unsigned };
  Lowering loweringBy(const Write &write, const Object &object, std::int64_t start,
                      const llvm::IntegerType &type);
  void mergeReadsOf(llvm::Value &stored);
  llvm::ConstantRange compute(llvm::Use &use);
  /// Remembers what `find` gives. Until then, the key has the full range.
  llvm::ConstantRange once(const void *subject, std::int64_t offset, unsigned bits,
                           llvm::function_ref<llvm::ConstantRange()> find);

  const World &world_;
  Objects &objects_;
  Effects &effects_;
  Pointers &pointers_;
  LastWrites lastWrites_;
  std::map<const PointsTo *, RegionObjects> regions_;
  std::map<const llvm::Function *, Local> locals_;
  std::map<std::tuple<const void *, std::int64_t, unsigned>, llvm::ConstantRange> known_;
  llvm::DenseMap<const llvm::Function *, bool> callsSetjmp_;
  unsigned depth_ = 0;
  /// While a cell's range is open, it counts as full, and would spoil all that a context leads to.
  unsigned openCells_ = 0;
};

} // namespace scevd
