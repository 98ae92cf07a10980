#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace scevd::cli {

/// How the user asked to reach a daemon over TCP.
struct ServerOptions {
  /// `HOST:PORT`, `[IPV6]:PORT`, or a port on loopback. Empty for the local daemon.
  std::string address;
  std::optional<std::string> tokenFile;
  /// Empty for the system's authorities.
  std::string caFile;
  bool tls = false;
  bool insecure = false;
  /// For each step up to the answer to `initialize`.
  std::chrono::seconds connectTimeout{20};
};

} // namespace scevd::cli
