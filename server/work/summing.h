#pragma once

// Has the workers find the work of functions, callees first.

#include "server/queries/inquiry.h"
#include "server/work/call_graph.h"

namespace scevd {

struct Sums {
  /// For each function that a root leads to.
  std::unordered_map<const CallNode *, WorkReply> replies;
  /// False if a job crashed or passed a limit.
  bool repeatable = true;
};

/// The bindings are for the roots alone. Throws BadQuestion, and the error of a cancelled request.
Task<Sums> sumWork(Session &session, CallGraph &graph, const std::vector<CallNode *> &roots,
                   const QueryParams &params, Allowance allowance, Request &request);

} // namespace scevd
