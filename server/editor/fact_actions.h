#pragma once

#include "server/editor/view.h"

namespace scevd {

inline constexpr std::string_view factActionKind = "refactor.rewrite";

/// Offers to begin a `scevd:` comment above the first loop on the range's first line, if that has
/// no count or is a finding. The comment is an error until its author finishes it.
std::vector<CodeAction> factActions(const View &view, const Answer &answer, Range range);

} // namespace scevd
