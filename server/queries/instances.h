#pragma once

#include "protocol/queries.h"

namespace scevd {

/// Where instances of a template agree about a loop, keeps it in the first alone, and makes what
/// referred to the others refer to that. `answers[i]` is of `functions[asked[i]]`.
Instances mergeInstances(const std::vector<SourceFunction> &functions,
                         const std::vector<std::size_t> &asked, std::vector<Answer> &answers);

} // namespace scevd
