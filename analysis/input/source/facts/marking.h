#pragma once

// From the code of a hoisted annotation to a mark in the IR; see ir/declared.h.

#include "analysis/input/source/facts/fact_book.h"
#include "analysis/input/source/lowering/loop_blocks.h"

namespace scevd {

/// Turns the annotations into marks, and with `foreign` the calls of `__CPROVER_assume` too.
void markFacts(const FactBook &book, llvm::Module &module, bool foreign);

/// Ties the marks of a prepared function to its loops, and adds those of bounds that are numbers.
void tieFacts(llvm::ArrayRef<LocatedLoop> loops, llvm::Function &function);

} // namespace scevd
