#pragma once

#include "clients/cli/daemon/connection.h"
#include "clients/cli/remote/server.h"

namespace scevd::cli {

/// The daemon at the server's address; without one, the local daemon, which is started if need be.
Connection reachDaemon(const ServerOptions &server);

} // namespace scevd::cli
