#pragma once

#include "analysis/ir/scope_facts.h"

namespace scevd {

/// The integer constants that some direct calls pass, as facts of the kind `Passed`. A constant may
/// come through callers that hand it on untested.
std::vector<Fact> passedTo(llvm::Function &function);

} // namespace scevd
