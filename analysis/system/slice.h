#pragma once

// Which values, branches and loops bear on one loop's count.

#include "analysis/formula/integer.h"
#include "analysis/ir/analyses.h"

#include <llvm/ADT/SetVector.h>

#include <map>

namespace scevd {

struct Scan;

/// Whether the value can be worked out again from its operands wherever it is used, so that it
/// needs no variable: a sum, a multiple, a cast, an address or a test.
bool isDerived(const llvm::Value &value);

/// The sign with which a value's users read it.
Sign signOf(const llvm::Value &value);

/// Whether an exit of the loop tests a counter, and nothing wide that each trip reads afresh. A
/// loop without one has no ranking function.
bool testsACounter(const llvm::Loop &loop, const llvm::LoopInfo &loops);

/// Whether what an exit of the loop tests comes from a counter of another loop.
bool dependsOnOtherLoop(const llvm::Loop &loop, const llvm::LoopInfo &loops);

/// Whether what an exit of the loop tests comes from a counter of this loop around it.
bool testsCounterOf(const llvm::Loop &loop, const llvm::Loop &around, const llvm::LoopInfo &loops);

/// Whether a counter of a loop around it decides how long it runs, or on which trips it is entered.
/// If none does, each entry is like any other.
bool dependsOnNest(const llvm::Loop &loop, const Analyses &analyses);

class SystemSlice {
public:
  /// `scan` may be null.
  SystemSlice(const llvm::Loop &loop, const Scan *scan, const Analyses &analyses);

  /// The blocks on the paths from a join's dominator to it: with the first, and without the last.
  const std::vector<llvm::BasicBlock *> &blocksBefore(llvm::BasicBlock &join);
  /// Whether the value is computed from any that the slice has.
  [[nodiscard]] bool bearsOn(llvm::Value &value) const;
  /// Those that have a value at the loop's header, and may still be read.
  [[nodiscard]] std::vector<llvm::Value *> liveAt(const llvm::Loop &loop) const;

  /// Nearest to the loop's exits first.
  llvm::SetVector<llvm::Value *> values;
  llvm::SetVector<const llvm::Loop *> loops;

private:
  void add(llvm::Value &value);
  void addLoop(const llvm::Loop &loop);
  void addBranchOf(llvm::BasicBlock &block);
  void follow(llvm::Value &value);
  [[nodiscard]] llvm::SmallSetVector<llvm::Value *, 16> readFrom(const llvm::Loop &loop,
                                                                 const llvm::Loop *around) const;

  const Analyses &analyses_;
  std::size_t counters_ = 0;
  llvm::SmallPtrSet<const llvm::Value *, 8> scanned_;
  std::map<const llvm::BasicBlock *, std::vector<llvm::BasicBlock *>> before_;
};

} // namespace scevd
