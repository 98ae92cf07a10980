#pragma once

// Clang does not say which blocks it makes for which loop, but it names a block after each label.
// So each loop becomes `{ entry: for (…) body: …; end: after: ; }`, which means the same.

#include "analysis/input/source/ast/survey.h"

namespace llvm {
class BasicBlock;
class Function;
class Module;
} // namespace llvm

namespace scevd {

/// A written label has only a `Body`. `After` keeps `End` from being the function's last block,
/// to which Clang sends every `return`.
enum class Mark : std::uint8_t { Entry, Body, End, After };

/// Rewrites the AST, and sets each loop's `mark`. Instances of a template may share statements, so
/// all functions are marked together, after all were surveyed.
void markLoops(llvm::MutableArrayRef<Survey> surveys);

/// Null if no code was made for it.
llvm::BasicBlock *markedBlock(const llvm::Function &function, const WrittenLoop &loop, Mark mark);

/// The function that holds the survey's marks; null if no code was made for them.
llvm::Function *markedFunction(llvm::Module &module, const Survey &survey);

} // namespace scevd
