#pragma once

// The user's words for values in the middle of the pipeline, which has no debug info for variables.
// Clang names values after variables and members, and passes add suffixes.

#include <llvm/IR/Function.h>

namespace scevd {

/// The variable that the value is, or is assigned to; else how it is computed.
std::string variableOf(const llvm::Value &value);

/// LLVM's notation, with words in place of `%name` and `@name`.
std::string inWords(llvm::StringRef text, const llvm::Function &function);

} // namespace scevd
