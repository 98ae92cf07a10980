#include "clients/cli/remote/remote_daemon.h"

#include "clients/cli/daemon/local_daemon.h"
#include "clients/cli/descriptor.h"
#include "clients/cli/remote/tcp_stream.h"
#include "clients/cli/terminal/text.h"
#include "protocol/endpoint.h"
#include "protocol/rpc_error.h"

#include <cstdlib>

namespace scevd::cli {
namespace {

std::string tokenFor(const ServerOptions &server) {
  const char *variable = std::getenv("SCEVD_TOKEN");
  std::string text = variable == nullptr ? "" : variable;
  if (server.tokenFile)
    text = readFile(*server.tokenFile, "the token file " + *server.tokenFile);
  const std::string_view token = trimmed(text);
  if (token.empty())
    throw std::runtime_error(server.tokenFile
                                 ? "the token file " + *server.tokenFile + " is empty"
                                 : server.address +
                                       " needs a token: give --token-file, or set SCEVD_TOKEN");
  return std::string(token);
}

} // namespace

Connection reachDaemon(const ServerOptions &server) {
  if (server.address.empty())
    return findOrStartDaemon(defaultSocketPath());
  const std::string token = tokenFor(server);
  TcpLink link = connectOverTcp(server);
  try {
    return Connection(std::move(link.stream), token, server.connectTimeout);
  } catch (const RpcError &error) {
    if (error.code != ErrorCode::BadToken)
      throw std::runtime_error(server.address + " refused the session: " + error.what());
    throw std::runtime_error(server.address + " did not accept the token from " +
                             server.tokenFile.value_or("SCEVD_TOKEN"));
  } catch (const Disconnected &) {
    if (link.isEncrypted)
      throw;
    throw std::runtime_error(server.address +
                             " hung up on plain TCP"
                             "\nIf that daemon has a certificate, give --tls or --ca-file.");
  }
}

} // namespace scevd::cli
