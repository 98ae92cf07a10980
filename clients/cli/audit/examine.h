#pragma once

#include "clients/cli/audit/outcome.h"
#include "clients/cli/options.h"

namespace scevd::cli {

/// Has the daemon audit the files, without regard to any baseline.
Outcome examine(const Options &options);

} // namespace scevd::cli
