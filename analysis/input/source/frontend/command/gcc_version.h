#pragma once

#include "analysis/input/source/frontend/command/semantics.h"
#include "analysis/input/source/frontend/files.h"

namespace scevd {

/// From `12.2.0`, or any start of that.
GccVersion parseGccVersion(llvm::StringRef text);

/// That of the GCC at `program`, from its installation and without running it. `target` is empty
/// for this machine.
GccVersion installedGccVersion(const std::string &program, const std::string &target, Files &files);

/// The paths in a folder, those with the highest numbers first.
std::vector<std::string> newestFirst(const std::string &folder, Files &files);

} // namespace scevd
