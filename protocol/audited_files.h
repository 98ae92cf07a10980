#pragma once

// Which files an audit takes for what, by their paths.

#include "analysis/model/paths.h"

#include <filesystem>
#include <optional>
#include <vector>

namespace scevd::auditing {

bool isAssembly(const std::filesystem::path &file);

/// The first of the globs that matches the path from `folder`, or a folder on that path.
std::optional<std::string> firstMatch(const std::vector<std::string> &globs,
                                      const std::filesystem::path &file,
                                      const std::filesystem::path &folder);

} // namespace scevd::auditing
