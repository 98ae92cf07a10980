#pragma once

#include "clients/cli/daemon/stream.h"
#include "protocol/framing.h"
#include "protocol/queries.h"

namespace scevd::cli {

/// An initialized JSON-RPC session with one request in flight at a time.
class Connection {
public:
  explicit Connection(std::unique_ptr<Stream> stream);

  [[nodiscard]] const ServerInfo &server() const { return serverInfo; }

  /// Throws RpcError if the daemon refuses. Null params are left out.
  Json request(const std::string &method, Json params, Patience patience = std::nullopt);
  void notify(const std::string &method, Json params);

  /// Returns when the daemon has closed the connection.
  void stopDaemon();

private:
  void send(Json message, Json params);
  Json receive(Patience patience);

  std::unique_ptr<Stream> stream;
  FrameDecoder decoder;
  ServerInfo serverInfo;
  int lastId = 0;
};

} // namespace scevd::cli
