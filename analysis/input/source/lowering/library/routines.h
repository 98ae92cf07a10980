#pragma once

#include "analysis/input/source/ast/standard.h"
#include "analysis/input/source/lowering/library/conduct.h"

namespace llvm {
class Module;
} // namespace llvm

namespace scevd {

/// The module's functions that belong to a standard container: its members and friends, and what
/// moves or compares those of its iterators that are no pointers.
std::vector<Routine> findRoutines(llvm::Module &module, const Declarations &declarations,
                                  PointingIterators &pointing);

} // namespace scevd
