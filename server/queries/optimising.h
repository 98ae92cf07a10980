#pragma once

// The queries that run Clang's pipeline.

#include "server/queries/queries.h"

namespace scevd {

/// As consult() for the expansion costs of source, with each loop as its transform meets it.
Task<Findings> costInPipeline(Session &session, Subject subject, Selection selection,
                              Question question, CompileOptions options, Request &request);

Task<RawJson> queryRemarks(Session &session, QueryParams params, Request &request);

} // namespace scevd
