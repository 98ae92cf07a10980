#pragma once

#include "analysis/program/ranges.h"

namespace scevd {

/// The range of what this very call returns, given the ranges of its own arguments. It has a body.
llvm::ConstantRange resultOf(llvm::CallBase &call, Ranges &ranges);

} // namespace scevd
