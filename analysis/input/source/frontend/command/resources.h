#pragma once

#include <string>

namespace scevd {

/// The folder whose `include` has Clang's built-in headers: the package's own if it has one, else
/// that of the LLVM which this was built with. It follows a package that is moved while it runs.
std::string clangResources();

} // namespace scevd
