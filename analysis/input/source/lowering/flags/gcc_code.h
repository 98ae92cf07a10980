#pragma once

// Code that GCC and Clang compile to different meanings. Only for a project that GCC builds.

#include <llvm/ADT/StringRef.h>

namespace clang {
class Decl;
class Preprocessor;
} // namespace clang
namespace llvm {
class Module;
} // namespace llvm

namespace scevd {

/// Why no answer for the file can be trusted. Empty if there is no such cause.
llvm::StringRef gccDiffersIn(clang::Preprocessor &file);
/// The same for one function.
llvm::StringRef gccDiffersIn(const clang::Decl &function);

/// Makes the text of each `__PRETTY_FUNCTION__` unknown.
void hideSignatures(llvm::Module &module);

} // namespace scevd
