#pragma once

// A compile command in words. Like labels, these are not escaped for the place where they go.

#include "analysis/source.h"

namespace scevd {

/// `the default flags`, `the flags given`, or `the flags of` a database.
std::string flagsOrigin(const CompileCommand &command);

/// The words on one line, quoted where a shell would need it.
std::string shellWords(const std::vector<std::string> &words);

} // namespace scevd
