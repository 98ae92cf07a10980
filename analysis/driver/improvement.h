#pragma once

// When the general methods are worth asking, and which of their answers are kept.

#include "analysis/bounds/general.h"
#include "analysis/driver/workbench.h"

namespace scevd {

/// Whether its count is not a number without conditions, or it has a total that is not exact.
bool isOpen(const Loop &loop);

/// Asks the general methods about the loops of one function, which share their budget.
class Improver {
public:
  Improver(Workbench &bench, const BoundValues &bindings);

  /// Takes a new count or total where it is better. An equal one stays, in the words that it had.
  void improve(Loop &loop, const llvm::Loop &natural, bool hasTotal);

private:
  bool mayHaveTotal(const llvm::Loop &inner);

  Workbench &bench_;
  GeneralMethods general_;
  FunctionModel informed_;
  llvm::SmallPtrSet<const llvm::Loop *, 8> unbounded_;
};

} // namespace scevd
