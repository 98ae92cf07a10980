#pragma once

#include "analysis/bounds/loop_model.h"

namespace scevd {

/// What one entry into an inner loop adds to a total, as the loop around it sees that.
struct NestTerm {
  Derived each;
  /// By symbol id, the names such as `rows[*].len` that some of its values never exceed.
  std::map<unsigned, Expr> greatest;
};

/// Whether an element of an array, read on each trip, is put under the name of the greatest.
enum class Elements : std::uint8_t { AsRead, AsGreatest };

/// `each` is over the values on entry to `inner`.
std::optional<NestTerm> termOf(const Derived &each, LoopModel &inner, LoopModel &outer,
                               Elements elements);

} // namespace scevd
