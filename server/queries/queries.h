#pragma once

// The five scev/* queries, from params to the result's text.

#include "server/daemon/session.h"
#include "server/queries/inquiry.h"
#include "server/rpc/router.h"

namespace scevd {

/// The text that a question is about, compiled if it is source, and how long each of its functions
/// may take.
struct Subject {
  std::string uri;
  Snapshot snapshot;
  std::optional<double> deadline;
  WiderScope wider;
  std::shared_ptr<const CoverageData> coverage;
};

/// Asks in the client's terms: positions are in its encoding both ways, and URIs are its own.
Task<Findings> consult(Session &session, Subject subject, Selection selection, Question question,
                       Request &request);

Task<RawJson> queryLoops(Session &session, QueryParams params, Request &request);
Task<RawJson> queryExitValues(Session &session, QueryParams params, Request &request);
Task<RawJson> queryExpansionCost(Session &session, QueryParams params, Request &request);
Task<RawJson> queryInstructionCost(Session &session, QueryParams params, Request &request);
Task<RawJson> queryValue(Session &session, QueryParams params, Request &request);

} // namespace scevd
