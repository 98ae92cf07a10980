#pragma once

#include "clients/cli/daemon/stream.h"
#include "protocol/framing.h"
#include "protocol/queries.h"

#include <functional>

namespace scevd::cli {

/// An initialized JSON-RPC session with one request in flight at a time.
class Connection {
public:
  using ProgressHandler = std::function<void(const Json &value)>;

  explicit Connection(std::unique_ptr<Stream> stream);

  [[nodiscard]] const ServerInfo &server() const { return serverInfo; }

  /// Throws RpcError if the daemon refuses. Null params are left out.
  Json request(const std::string &method, Json params, Patience patience = std::nullopt);
  /// The same, and passes on the value of each `$/progress` until the reply.
  Json requestWithProgress(const std::string &method, Json params, const ProgressHandler &progress);
  void notify(const std::string &method, Json params);

  /// Returns when the daemon has closed the connection.
  void stopDaemon();

private:
  void send(Json message, Json params);
  Json awaitResult(Patience patience, const ProgressHandler &progress);
  Json receive(Patience patience);

  std::unique_ptr<Stream> stream;
  FrameDecoder decoder;
  ServerInfo serverInfo;
  int lastId = 0;
};

} // namespace scevd::cli
