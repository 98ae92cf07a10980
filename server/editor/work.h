#pragma once

// The work of calls in an editor. It is found in the background, so nothing waits for it.

#include "server/editor/view.h"

namespace scevd {

// Each gives what is ready for the view's text, which must be loaded. What is missing is begun,
// unless `starts` is false, and the client is told to ask again when it has come.

std::vector<CodeLens> workLenses(const View &view);
std::vector<Diagnostic> workWarnings(const View &view, bool starts);
/// For the innermost call at the position, if that makes trips.
std::optional<Hover> describeCall(const View &view, Position position);

} // namespace scevd
