#pragma once

#include "analysis/library/routine.h"

#include <llvm/ADT/ArrayRef.h>

namespace scevd {

/// Has all users of each routine's function use a model of it. With `hasTypes`, the module relies
/// on strict aliasing.
void replaceByModels(llvm::ArrayRef<Routine> routines, bool hasTypes, bool areCharged);

} // namespace scevd
