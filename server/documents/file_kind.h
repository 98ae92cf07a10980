#pragma once

#include "analysis/input/outline/outline.h"
#include "protocol/language.h"

namespace scevd {

bool isBitcode(std::string_view bytes);
bool mayBeIr(const std::string &name, const Outline &outline);

/// Throws an RpcError that says why, unless the text is meant as that language. `name` is a path or
/// a URI.
void requireLanguage(const std::string &name, const Outline &outline, Language language);

} // namespace scevd
