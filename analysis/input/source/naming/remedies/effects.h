#pragma once

#include "analysis/input/source/naming/remedies/loop_syntax.h"

namespace scevd {

/// What evaluating some code may do besides computing, from least to most.
enum class Effect : std::uint8_t {
  None,
  /// It calls a function that is declared to only read, but that may throw or is out of sight.
  Unseen,
  Some,
};

/// For code of the loop's function, which may be null. Setting a local is no effect, unless
/// something else may reach that local.
Effect effectOf(const clang::Stmt *code, const LoopSyntax &loop);

/// Whether what is called is declared to only read.
bool onlyReads(const clang::CallExpr &call);

} // namespace scevd
