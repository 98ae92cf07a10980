#pragma once

#include "analysis/input/source/notes.h"

namespace scevd {

/// Adds to a loop's causes what only its source can tell: the names of variables that IR has
/// folded away, and the remedies that bear on them.
void addSourceCauses(Loop &loop, const SourceLoop &written, const SourceNotes &notes);

} // namespace scevd
