#pragma once

// When the general methods are worth asking, and which of their answers are kept.

#include "analysis/bounds/general.h"
#include "analysis/driver/workbench.h"

namespace scevd {

/// Whether its count and its total are exact, and need no condition.
bool isSettled(const Loop &loop);

/// Asks the general methods about the loops of one function, which share their budget.
class Improver {
public:
  explicit Improver(Workbench &bench);

  /// Takes a new count or total where it is better, and says whether it did. An equal one stays, in
  /// the words that it had.
  bool improve(Loop &loop, const llvm::Loop &natural, const std::optional<Nest> &nest);

private:
  bool improveCount(Loop &loop, const llvm::Loop &natural);
  bool mayHaveTotal(const llvm::Loop &inner, const Nest &nest);

  Workbench &bench_;
  GeneralMethods general_;
  FunctionModel informed_;
  llvm::SmallPtrSet<const llvm::Loop *, 8> unbounded_;
};

} // namespace scevd
