#pragma once

#include "clients/cli/daemon/stream.h"
#include "clients/cli/remote/server.h"

namespace scevd::cli {

struct TcpLink {
  std::unique_ptr<Stream> stream;
  bool isEncrypted = false;
};

/// With TLS, the daemon's certificate and name have been verified. Throws, naming the cause.
TcpLink connectOverTcp(const ServerOptions &server);

} // namespace scevd::cli
