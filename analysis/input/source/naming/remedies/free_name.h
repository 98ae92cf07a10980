#pragma once

#include "analysis/input/source/naming/remedies/loop_syntax.h"

namespace scevd {

/// `stem`, with a number if need be, such that declaring it in the loop's function changes the
/// meaning of nothing there.
std::string freeName(const LoopSyntax &loop, const std::string &stem);

} // namespace scevd
