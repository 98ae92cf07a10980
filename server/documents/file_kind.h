#pragma once

#include "analysis/input/outline/outline.h"

namespace scevd {

bool isBitcode(std::string_view bytes);

/// Throws an RpcError that says why, unless the text is meant as IR. `name` is a path or a URI.
void requireIr(const std::string &name, const Outline &outline);

} // namespace scevd
