#pragma once

#include "analysis/bounds/loop_model.h"

namespace scevd {

/// For a test of a counter against a bound in memory, a sentence with the count that the loop
/// would have if that bound stayed the same.
std::optional<std::string> wouldBeCount(LoopModel &model, const ExitTest &test);

} // namespace scevd
