#pragma once

#include "server/compiling/compiler.h"

namespace scevd {

/// Runs Clang's pipeline, as a compile of its own. Throws BadQuestion.
Task<std::shared_ptr<Compilation>> optimise(Session &session, std::string uri, Snapshot text,
                                            CompileOptions options, OptimiserTask task,
                                            Cancellation &cancellation, Progress *progress);

/// Whether its result has `optimised`.
bool hasRun(const Compilation &optimised);

} // namespace scevd
