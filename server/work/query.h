#pragma once

#include "server/daemon/session.h"
#include "server/rpc/router.h"

namespace scevd {

/// `scev/work`.
Task<RawJson> queryWork(Session &session, QueryParams params, Request &request);

/// The same for an editor, on the texts as they are now. It takes one worker at a time.
Task<WorkResult> findWorkInBackground(Session &session, const QueryParams &params,
                                      Request &request);

} // namespace scevd
