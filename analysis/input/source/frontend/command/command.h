#pragma once

#include "analysis/model/code.h"

#include <set>
#include <string>
#include <vector>

namespace scevd {

using Arguments = std::vector<std::string>;
using Dependencies = std::set<std::string>;

/// A command as a project wrote it. Nothing in it is trusted.
struct ProjectCommand {
  std::string file;
  std::string directory;
  /// Empty where only flags are given.
  std::string compiler;
  Arguments flags;
  std::string origin;
};

/// Thrown when there is no command to compile with.
struct BadCommand {
  Code code{};
  std::string text;
};

} // namespace scevd
