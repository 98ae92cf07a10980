#pragma once

// Reads and compiles the files that a query is about.

#include "server/queries/scopes.h"

namespace scevd {

/// The texts of a query, as they were when it came.
struct Sources {
  /// By documentName(). The document's own comes first.
  std::vector<std::pair<std::string, Task<Snapshot>>> texts;
  Buffers buffers;
  /// Whether they are to be compiled for their work.
  bool wantsWork = false;
};

struct Loaded {
  Snapshot document;
  /// Empty, but at `program` scope.
  Program program;
  /// Equal for requests of one method that have the same result on the same text.
  std::string key;
  /// Keeps a job running that widenScope() will want.
  PendingReply widening;
};

/// Not a coroutine, so that the texts are taken before the next message is read.
Sources sourcesOf(Session &session, const QueryParams &params, Request &request);

Task<Loaded> load(Session &session, Sources sources, const QueryParams &params, Request &request);

} // namespace scevd
