#pragma once

#include "analysis/formula/integer.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

namespace scevd {

/// Every sum of multiples of the lines and of positive multiples of the rays.
struct Cone {
  using Vector = llvm::SmallVector<Int, 0>;

  std::vector<Vector> lines;
  std::vector<Vector> rays;
};

/// The vectors whose product with each constraint is not negative. Nothing if that takes more than
/// `mostRays`. All constraints have one length, and there is at least one.
std::optional<Cone> coneOf(llvm::ArrayRef<Cone::Vector> constraints, std::size_t mostRays);

} // namespace scevd
