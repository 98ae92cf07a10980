#pragma once

// The queries that run Clang's pipeline, as a compile of its own.

#include "server/queries/queries.h"

namespace scevd {

/// Its result has `optimised`, unless it has problems. Throws BadQuestion.
Task<std::shared_ptr<Compilation>> optimise(Session &session, std::string uri, Snapshot text,
                                            CompileOptions options, OptimiserTask task,
                                            Cancellation &cancellation, Progress *progress);

/// As consult() for the expansion costs of source, with each loop as its transform meets it.
Task<Findings> costInPipeline(Session &session, Subject subject, Selection selection,
                              Question question, CompileOptions options, Request &request);

Task<RawJson> queryRemarks(Session &session, QueryParams params, Request &request);

} // namespace scevd
