#pragma once

#include "protocol/audit.h"
#include "server/daemon/session.h"
#include "server/rpc/request.h"

namespace scevd::auditing {

/// scev/audit. A file that cannot be read or compiled has a problem, and the others are audited.
Task<Outcome> audit(Session &session, AuditParams params, Request &request);

} // namespace scevd::auditing
