#pragma once

#include "server/daemon/session.h"

namespace scevd {

/// Throws RpcError if the session is remote, and these would raise the daemon's limits or have it
/// run a compiler.
void checkRights(const Session &session, std::optional<double> deadline,
                 const CompileOptions &options);

} // namespace scevd
