#pragma once

#include "analysis/bounds/motion/steps.h"

namespace scevd {

/// How one state moves, whatever the exit tests are about.
struct Course {
  /// A way round that can be taken.
  struct Way {
    /// With the invariants.
    Facts facts;
    std::vector<Relation> guards;
    Expr next;
  };

  Expr start;
  std::vector<Way> ways;
  /// Each is at least 0 at the start of every trip. They tell the state's sign, and on which side
  /// of its start it stays.
  std::vector<Expr> invariants;
  Premises premises;
};

/// `onEntry` is what holds on entry to the loop.
std::optional<Course> courseOf(const Meaning &state, const Facts &onEntry, Lifter &lifter,
                               Recurrences &recurrences);

} // namespace scevd
