#pragma once

#include "analysis/input/source/ast/standard.h"
#include "analysis/input/source/ast/survey.h"

namespace llvm {
class Module;
} // namespace llvm

namespace scevd {

/// Puts models in place of the standard containers' functions, in a module as Clang generated it.
/// With `hasTypes`, it relies on strict aliasing. The library's own loops are counted on its own
/// code, so a file that has such `subjects` gets no models.
PointingIterators modelLibrary(llvm::Module &module, llvm::ArrayRef<Survey> subjects, bool hasTypes,
                               bool areCharged);

} // namespace scevd
