#pragma once

// The five scev/* queries, from params to the result's text.

#include "server/daemon/session.h"
#include "server/rpc/router.h"

namespace scevd {

Task<RawJson> queryLoops(Session &session, QueryParams params, Request &request);
Task<RawJson> queryExitValues(Session &session, QueryParams params, Request &request);
Task<RawJson> queryExpansionCost(Session &session, QueryParams params, Request &request);
Task<RawJson> queryInstructionCost(Session &session, QueryParams params, Request &request);
Task<RawJson> queryValue(Session &session, QueryParams params, Request &request);

} // namespace scevd
