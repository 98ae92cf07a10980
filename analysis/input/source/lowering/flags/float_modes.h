#pragma once

#include "analysis/input/source/frontend/command/semantics.h"

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// Hides each floating-point result that the project's compiler may compute otherwise than the IR
/// says, at the place where it would decide a test or an integer. `hasPragma` tells of GCC's ways
/// to set such options in the text.
void hideLooseFloats(llvm::Function &function, const Semantics &semantics, bool hasPragma);

} // namespace scevd
