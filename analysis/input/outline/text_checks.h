#pragma once

// Faults in the text that no unit shows to LLVM. Ranges are in the outline's text.

#include "analysis/input/outline/outline.h"
#include "analysis/model/answer.h"

namespace scevd {

/// Why a function cannot have a unit: it has no name yet, or its name is taken.
std::optional<Problem> checkFunctionName(const Outline &outline, std::size_t section);

/// An entity's first use of a debug node that is not defined.
std::optional<Problem> checkDebugReferences(const Outline &outline, std::size_t section);

/// Text outside any entity, and metadata that is malformed or defined twice.
std::vector<Problem> checkTopLevel(const Outline &outline);

} // namespace scevd
