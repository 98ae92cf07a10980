#pragma once

#include "protocol/json.h"
#include "server/rpc/async.h"

#include <functional>

namespace scevd {

struct Request;

/// The client at the other end of a connection. Sending never waits, and does nothing once the
/// client has gone.
class Peer {
public:
  /// Takes the client's result, or null if it replied with an error.
  using ResponseHandler = std::function<void(const Json *result)>;

  virtual ~Peer() = default;

  /// Runs work that no request waits for. The session outlives it, and it is cancelled when the
  /// connection ends.
  virtual void inBackground(std::function<Task<>(Request &)> work) = 0;
  virtual void notify(const std::string &method, Json params) = 0;
  /// `handle` may be empty. It is never called if the client does not reply.
  virtual void request(const std::string &method, Json params, ResponseHandler handle) = 0;
};

} // namespace scevd
