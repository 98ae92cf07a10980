#pragma once

#include "protocol/uri.h"

namespace scevd::cli {

/// From the working folder if the file lies under it, and else absolute.
inline std::string shownPath(const std::filesystem::path &path) {
  const std::filesystem::path nearby = path.lexically_proximate(std::filesystem::current_path());
  return *nearby.begin() == ".." ? path : nearby;
}

inline std::string shownUri(const std::string &uri) {
  return shownPath(uriToPath(uri).value_or(uri));
}

} // namespace scevd::cli
