#pragma once

// Which units an edit can have changed.

#include "analysis/input/outline/outline.h"

namespace scevd {

/// A hash of a part of the text that a unit reads. A collision only costs a needless comparison.
using Dependency = std::size_t;

/// A symbol's definition; of a function, only the header.
Dependency dependencyOn(std::string_view symbol);
Dependency dependencyOnBody(std::string_view function);

void sortUnique(std::vector<Dependency> &dependencies);

/// The parts that differ between two lists of sections, sorted. What only moved does not differ.
std::vector<Dependency> changedDependencies(const Splice &splice);

} // namespace scevd
