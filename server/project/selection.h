#pragma once

// Which files an audit covers.

#include "protocol/audit.h"

#include <set>

namespace scevd::auditing {

/// The first of the globs that matches the path from `folder`, or a folder on that path.
std::optional<std::string> firstMatch(const std::vector<std::string> &globs,
                                      const std::filesystem::path &file,
                                      const std::filesystem::path &folder);

/// Deals the files out in turn, in an order that does not depend on where `folder` lies.
std::vector<std::filesystem::path> shareOf(Shard shard,
                                           const std::set<std::filesystem::path> &files,
                                           const std::filesystem::path &folder);

} // namespace scevd::auditing
