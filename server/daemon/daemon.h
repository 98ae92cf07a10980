#pragma once

#include "server/remote/options.h"
#include "server/workers/pool_limits.h"

#include <optional>
#include <string>
#include <vector>

namespace scevd {

struct DaemonOptions {
  bool stdio = false;
  /// With no other transport, the daemon listens on the default socket.
  std::optional<std::string> socket;
  RemoteOptions remote;
  /// Seconds without a connection after which the daemon leaves; 0 for never.
  double idleTimeout = 0;
  /// 0 for one per core.
  unsigned workers = 0;
  /// Standard error if absent.
  std::optional<std::string> logFile;
  PoolLimits limits;
  /// Globs of the compilers that a database may have run.
  std::vector<std::string> allowedCompilers;
};

/// `scevd 0.1.0 (LLVM 22.1.8)`.
std::string versionLine();

/// Serves, and then ends the process. If it cannot start, it says why on standard error.
[[noreturn]] void runDaemon(DaemonOptions options);

} // namespace scevd
