#pragma once

#include "analysis/bounds/count.h"

namespace scevd {

/// The count as a person would write it, for a loop that was compiled from source. `exact` may gain
/// a condition for that. `max` gains none, and changes only to something that is never less.
Count inPlainWords(Count count, LoopModel &model);

} // namespace scevd
