#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// The text of a module with this function and declarations of what it refers to. It has no debug
/// info and no number from the rest of the file, so edits elsewhere leave it as it is.
std::string extract(llvm::Function &function, llvm::StringRef name);

} // namespace scevd
