#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace scevd {

/// The `file:` URI of a path, which is made absolute first.
std::string pathToUri(const std::filesystem::path &path);

/// The local path that a `file:` URI names; nothing for any other URI.
std::optional<std::filesystem::path> uriToPath(const std::string &uri);

} // namespace scevd
