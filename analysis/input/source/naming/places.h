#pragma once

#include "analysis/input/source/naming/variables.h"

namespace scevd {

/// The expression that each value of the function comes from, by the line and column that Clang
/// gave it.
std::vector<Place> placesOf(const Survey &survey, const SourceText &text,
                            const Variables &variables, const Numbering &numbering);

} // namespace scevd
