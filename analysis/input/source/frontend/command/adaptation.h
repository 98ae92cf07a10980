#pragma once

#include "analysis/input/source/frontend/command/semantics.h"
#include "analysis/input/source/frontend/files.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace scevd {

/// Sets the options and macros that `semantics` asks for and Clang's driver has no flag for, and
/// adds to `semantics` what follows from the target. `driver` lies beside the project's compiler.
void applySemantics(Semantics &semantics, clang::CompilerInvocation &options,
                    const std::string &driver, Files &files);

} // namespace scevd
