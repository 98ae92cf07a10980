#pragma once

#include "server/coverage/data.h"
#include "server/daemon/session.h"
#include "server/queries/inquiry.h"

namespace scevd {

/// Null if the options name none. A file is read again only once it has changed. Throws
/// BadQuestion, and RpcError for a path that a remote client may not read.
Task<std::shared_ptr<const CoverageData>> loadCoverage(Session &session, CoverageOptions options);

/// Sets `measured` of the loops, whose ranges count bytes, or adds the problem that the data is for
/// another text.
void measure(const FileRuns *runs, const Outline &text, Findings &findings);

} // namespace scevd
