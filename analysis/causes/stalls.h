#pragma once

#include "analysis/bounds/loop_model.h"

namespace scevd {

/// A way round on which a counter of the test stands still or goes back, though others move it.
std::optional<Reason> findStall(LoopModel &model, const ExitTest &test);

} // namespace scevd
