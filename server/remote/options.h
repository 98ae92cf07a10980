#pragma once

#include <optional>
#include <string>
#include <vector>

namespace scevd {

struct RemoteOptions {
  /// Each is `HOST:PORT`, `[IPV6]:PORT`, or `PORT` for loopback.
  std::vector<std::string> addresses;
  /// `$SCEVD_TOKEN` is used if this is absent.
  std::optional<std::string> tokenFile;
  /// PEM files; both or neither.
  std::optional<std::string> certificate;
  std::optional<std::string> key;
  /// Allows plain TCP beyond loopback.
  bool insecure = false;
  std::optional<std::string> root;
};

} // namespace scevd
