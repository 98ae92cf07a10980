#pragma once

// Gives code to an injected `if (0) __builtin_annotation(…)`; see marking.h for what follows.
//
// The `if (0)` keeps a `constexpr` function as it was while the file is parsed. It is then taken
// away, so that the expression gets code.

#include "analysis/input/source/facts/fact_book.h"

namespace scevd {

/// Rewrites the AST. An expression that may change something gets an error, and no code.
void hoistFacts(FactBook &book, const clang::FunctionDecl &function);

} // namespace scevd
