#include "protocol/uri.h"

#include <uriparser/Uri.h>

#include <cstring>

namespace scevd {

std::string pathToUri(const std::filesystem::path &path) {
  const std::string absolute = std::filesystem::absolute(path).string();
  std::string uri(sizeof "file://" + 3 * absolute.size(), '\0');
  uriUnixFilenameToUriStringA(absolute.c_str(), uri.data());
  uri.resize(std::strlen(uri.c_str()));
  return uri;
}

std::optional<std::filesystem::path> uriToPath(const std::string &uri) {
  for (const std::string_view prefix : {"file://localhost/", "file:///", "file:/"}) {
    if (!uri.starts_with(prefix))
      continue;
    std::string path = uri.substr(prefix.size() - 1);
    if (prefix == "file:/" && path.starts_with("//"))
      return std::nullopt; // It names another host.
    path.resize(uriUnescapeInPlaceA(path.data()) - path.data());
    if (path.find('\0') != std::string::npos)
      return std::nullopt;
    return path;
  }
  return std::nullopt;
}

} // namespace scevd
