#pragma once

#include "analysis/model/loop.h"
#include "server/coverage/code_text.h"
#include "server/coverage/data.h"

namespace scevd {

/// From gcov's counts of lines and branches. Nothing where they do not settle it. `loops` are all
/// those of the loop's function, with ranges in bytes.
std::optional<Measured> measureByLines(const Loop &loop, const std::vector<Loop> &loops,
                                       const CodeText &code, const FileRuns &runs);

} // namespace scevd
