#pragma once

#include "analysis/bounds/count.h"

namespace scevd {

/// Why the count is not exact: a cause for each exit that has none, the weightiest first.
std::vector<Reason> explainCount(LoopModel &model, const Count &count, bool provedEndless = false);

/// Why a value has no closed form.
Reason explainValue(LoopModel &model, llvm::Value &value);

} // namespace scevd
