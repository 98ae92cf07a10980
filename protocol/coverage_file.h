#pragma once

#include <string>

namespace scevd {

/// gcov compresses what it writes, and llvm-cov does not. Throws BadQuestion.
std::string readCoverageFile(const std::string &path);

} // namespace scevd
