#pragma once

// Whole results in the cache on disk. For a large module, cutting out its units to find their
// stored answers takes most of the time.

#include "server/daemon/session.h"

namespace scevd {

/// Nothing unless the result is worth storing. `request` is equal for requests that have the same
/// result on the same text.
std::optional<std::string> keyForStore(const Snapshot &text, const QueryParams &params,
                                       const std::string &request);

/// Empty if there is none.
Task<std::string> recallResult(Session &session, std::string key);
Task<> storeResult(Session &session, std::string key, std::string json);

} // namespace scevd
