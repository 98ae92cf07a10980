#pragma once

#include "analysis/bounds/loop_model.h"

namespace scevd {

/// What the loops of the function leave behind for `reader`, a loop that follows them.
Lifter::LastValues lastValuesFor(FunctionModel &function, const llvm::Loop &reader);

} // namespace scevd
