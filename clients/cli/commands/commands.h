#pragma once

#include "clients/cli/options.h"

namespace scevd::cli {

// Queries.
ExitStatus loops(const Options &options);
ExitStatus exitValues(const Options &options);
ExitStatus expansionCost(const Options &options);
ExitStatus instructionCost(const Options &options);
ExitStatus value(const Options &options);
ExitStatus remarks(const Options &options);

/// Ranks functions by their work, and checks it against a limit or a baseline.
ExitStatus work(const Options &options);

/// Checks that every loop has a bound.
ExitStatus audit(const Options &options);

// Control of the daemon. `status` and `stop` never start one.
ExitStatus call(const Options &options);
ExitStatus status(const Options &options);
ExitStatus stop(const Options &options);

/// Writes a result to standard output.
void printJson(const Json &result);

} // namespace scevd::cli
