#pragma once

// From an injected `if (0) __builtin_annotation(…)` to a mark in the IR; see ir/declared.h.
//
// The `if (0)` keeps a `constexpr` function as it was while the file is parsed. It is then taken
// away, so that the expression gets code.

#include "analysis/input/source/facts/fact_book.h"
#include "analysis/input/source/lowering/loop_blocks.h"

namespace scevd {

/// Rewrites the AST. An expression that may change something gets an error, and no code.
void hoistFacts(FactBook &book, const clang::FunctionDecl &function);

/// Turns the annotations into marks, and with `foreign` the calls of `__CPROVER_assume` too.
void markFacts(const FactBook &book, llvm::Module &module, bool foreign);

/// Ties the marks of a prepared function to its loops, and adds those of bounds that are numbers.
void tieFacts(llvm::ArrayRef<LocatedLoop> loops, llvm::Function &function);

} // namespace scevd
