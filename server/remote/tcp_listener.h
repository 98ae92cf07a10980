#pragma once

#include "server/remote/options.h"
#include "server/rpc/transport.h"

namespace scevd {

/// A TCP port, with TLS if the options have a certificate.
class TcpListener {
public:
  struct Arrival {
    /// Null after close(). Its first read does the TLS handshake, so accepting waits for no peer.
    std::shared_ptr<Transport> transport;
    /// The peer's `HOST:PORT`.
    std::string address;
  };

  /// Throws std::runtime_error with the cause.
  TcpListener(const Executor &executor, const std::string &address, const RemoteOptions &options);
  ~TcpListener();

  /// `HOST:PORT`, in numbers.
  [[nodiscard]] const std::string &address() const { return bound; }
  Task<Arrival> accept();
  void close();

private:
  struct Port;

  std::unique_ptr<Port> port;
  std::string bound;
};

} // namespace scevd
