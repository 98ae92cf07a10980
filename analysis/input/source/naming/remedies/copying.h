#pragma once

// What the remedies share that read something once, before the loop.

#include "analysis/input/source/naming/remedies/effects.h"

namespace scevd {

/// Whether something can be read before the loop's first clause, and mean the same there.
bool canPassStart(const LoopSyntax &loop);
/// Whether the loop plainly changes the value, or declares a part of it.
bool changesInLoop(const LoopSyntax &loop, const clang::Expr &value);
bool mayLieInMemory(const LoopSyntax &loop, const clang::Expr &value);

/// Null if there is none. In copy_bound.cpp.
const clang::Expr *boundToCopy(const LoopSyntax &loop);

struct Copied {
  /// Of the local's name.
  std::string stem;
  /// Each is the same expression.
  std::vector<const clang::Expr *> uses;
};

std::optional<Remedy> copyToLocals(const LoopSyntax &loop, Code code,
                                   const std::vector<Copied> &values);

} // namespace scevd
