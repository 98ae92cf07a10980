#pragma once

#include "clients/cli/daemon/connection.h"

namespace scevd::cli {

/// The daemon on the socket, of whatever build, if there is one.
std::optional<Connection> findDaemon(const std::filesystem::path &socket);

/// The daemon on the socket, after starting one if there is none or it is of another build.
Connection findOrStartDaemon(const std::filesystem::path &socket);

} // namespace scevd::cli
