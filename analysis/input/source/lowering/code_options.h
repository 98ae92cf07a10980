#pragma once

#include <clang/Basic/CodeGenOptions.h>

namespace scevd {

/// Our own options, with those of the project's that decide what its code means.
clang::CodeGenOptions codeOptionsFor(const clang::CodeGenOptions &project);

} // namespace scevd
