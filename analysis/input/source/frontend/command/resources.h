#pragma once

#include <string>

namespace scevd {

/// The folder whose `include` has Clang's built-in headers: the package's own if it has one, else
/// that of the LLVM which this was built with.
const std::string &clangResources();

} // namespace scevd
