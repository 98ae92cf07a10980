#pragma once

#include "analysis/bounds/count.h"

namespace scevd {

/// What it rests on that no exit is ever taken, if that can be proved.
std::optional<Premises> proveEndless(LoopModel &model, const Count &count);

struct Hang {
  BoundValues input;
  /// The condition of the count that it breaks, as `broken >= 0`, if the count has any.
  std::optional<Expr> broken;
  Premises premises;
};

/// Values on entry for which the loop, analysed again with them, is endless.
std::optional<Hang> findHangingInput(LoopModel &model, const Count &count);

} // namespace scevd
