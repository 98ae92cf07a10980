#pragma once

// A project that GCC builds is read with GCC's predefined macros. The headers of the toolchain and
// those under /usr are read with Clang's, since under GCC's they use what only GCC has. So each
// such macro has a second definition in waiting, and the two change places where one kind of file
// includes the other.

#include "analysis/input/source/frontend/command/semantics.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace scevd {

/// Definitions, as for `-D`.
std::vector<std::string> gccMacrosInWaiting(const GccVersion &version, bool isCxx);

/// Also notes the sightings `CompilerMacro` and `CompilerVersion`.
void followGccMacros(clang::Preprocessor &preprocessor);

} // namespace scevd
