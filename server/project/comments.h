#pragma once

#include "analysis/source.h"

namespace scevd::auditing {

/// Empty if none has `scevd:` in it.
std::vector<SourceComment> commentsOfIr(std::string_view text);

} // namespace scevd::auditing
