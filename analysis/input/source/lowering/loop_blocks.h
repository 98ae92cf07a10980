#pragma once

// Which blocks of the IR belong to which written loop.

#include "analysis/input/source/ast/source_text.h"
#include "analysis/input/source/ast/survey.h"
#include "analysis/input/source/notes.h"

#include <llvm/IR/ValueHandle.h>

namespace scevd {

struct LocatedLoop {
  const WrittenLoop *written = nullptr;
  SourceLoop notes;
  /// Null unless the loop is natural, and once deleted. A loop made of `goto` has no `end`.
  llvm::WeakVH header;
  llvm::WeakTrackingVH body;
  llvm::WeakVH end;
};

/// The loop statements that `wanted` accepts, for a function that has no code.
std::vector<SourceLoop> listLoops(const Survey &survey, const SourceText &text,
                                  SourceLoop::State state,
                                  llvm::function_ref<bool(const WrittenLoop &)> wanted);

/// The loops of a function as Clang generated it, parents before their children. Removes its dead
/// ends, and gives each natural loop a preheader.
std::vector<LocatedLoop> locateLoops(const Survey &survey, const SourceText &text,
                                     llvm::Function &function);

/// Takes the marks out of the prepared function, and notes where its loops are now.
void settleLoops(llvm::MutableArrayRef<LocatedLoop> loops, llvm::Function &function);

} // namespace scevd
