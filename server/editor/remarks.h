#pragma once

// What the optimiser does, in an editor. Each function is optimised alone with what it may inline,
// so an edit costs only those that it touches.

#include "server/editor/view.h"
#include "server/optimiser/matching.h"

namespace scevd {

/// What is ready for the view's text, which must be loaded. What is missing is begun, unless
/// `starts` is false. In a large file it is for the functions around the line that was last
/// `lookedAt`.
const EditorState::FileRemarks &remarksAtHand(const View &view, bool starts = true);
void noteLookedAt(const View &view, const Loop &loop);

/// Null if none is at hand.
const Remark *remarkOn(const View &view, const Loop &loop);

std::vector<Diagnostic> reloadHints(const View &view, bool starts);

/// Optimises the functions of the findings now. The text need not be the document's. The result is
/// empty if the optimiser fails.
Task<Matched> optimiseNow(Session &session, std::string uri, Snapshot text,
                          const Findings &findings, bool costs, Cancellation &cancellation);
} // namespace scevd
