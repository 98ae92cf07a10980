#pragma once

#include "analysis/input/source/frontend/command/invocation.h"

namespace scevd {

/// What to compile in order to see the requested file.
struct Plan {
  Invocation invocation;
  /// For a header seen through a source file: the offset there of the `#include` that leads to it.
  std::size_t subjectOffset = std::string::npos;
  /// For the optimiser: where its pipeline may not be the build's.
  std::vector<std::string> notes;
};

/// Nothing if the request's includer does not enter it. Adds what decided it to `dependencies`.
/// Throws BadCommand, with the result's command set as far as known.
std::optional<Plan> makePlan(const SourceRequest &request, Files &files, Dependencies &dependencies,
                             CompiledSource &result);

} // namespace scevd
