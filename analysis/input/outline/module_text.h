#pragma once

#include "analysis/input/outline/outline.h"

namespace scevd {

/// The whole module in its own order, without debug info, which takes LLVM longer to read than the
/// code. A text that the outline finds fault with stays as it is, for LLVM to judge.
std::string moduleText(const Outline &outline);

} // namespace scevd
