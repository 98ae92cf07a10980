#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace scevd::cli {

class Disconnected : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
  Disconnected() : std::runtime_error("the daemon closed the connection before it answered") {}
};

/// How long to wait for the daemon; for ever if absent.
using Patience = std::optional<std::chrono::seconds>;

/// Bytes to and from a daemon. Once it has gone, `send` does nothing, and `receive` gives its last
/// words and then throws Disconnected.
class Stream {
public:
  virtual ~Stream() = default;

  virtual void send(std::string_view bytes) = 0;
  /// Waits for at least one byte. The view lasts until the next call.
  virtual std::string_view receive(Patience patience) = 0;
};

/// Null if nothing listens on the socket.
std::unique_ptr<Stream> connectToSocket(const std::filesystem::path &path);

} // namespace scevd::cli
