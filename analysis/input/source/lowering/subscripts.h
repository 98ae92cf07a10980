#pragma once

#include "analysis/input/source/ast/survey.h"

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// Tags the subscripts of arrays whose declared size can be relied on.
void tagSubscripts(const Survey &survey, llvm::Function &function);

} // namespace scevd
