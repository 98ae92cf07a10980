#pragma once

#include "analysis/input/source/lowering/flags/regions.h"

namespace scevd {

struct ThreadModel {
  /// The sentence for what becomes unknown.
  std::string cause;
  /// Whether directives other than `simd` are ignored, with their clauses.
  bool onlySimd = false;
  /// Whether the file has variables of which each thread has its own.
  bool hasThreadVariables = false;
};

/// Turns a function with directives into sequential code that can do all that any of its threads
/// can. It must not be inlined afterwards. True if its threads wait for one another's writes.
bool sequentialize(llvm::Function &function, const std::list<Region> &regions,
                   const ThreadModel &model);

/// Whether several threads each run the whole loop with this header, so that it has no total.
bool isRunByEachThread(const llvm::BasicBlock &header);

/// Whether the block is in a directive's statement, which an edit may not be moved out of.
bool isUnderDirective(const llvm::BasicBlock &block);

/// Once callees are inlined, lets go of the variables that were kept in memory for writes that
/// prove not to exist. True if there were any.
bool unpinVariables(llvm::Function &function);

/// To be called last, when no more variables will become values.
void finishThreads(llvm::Function &function);

} // namespace scevd
