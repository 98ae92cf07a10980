#pragma once

#include "analysis/input/source/frontend/command/semantics.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace scevd {

/// Has the preprocessor turn `#pragma omp` and `#pragma acc` into markers (see markers.h), if the
/// flags enable them.
void installDirectives(clang::CompilerInstance &compiler, const Semantics &semantics);

} // namespace scevd
