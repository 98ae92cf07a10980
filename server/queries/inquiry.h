#pragma once

#include "server/documents/document.h"
#include "server/queries/selection.h"

namespace scevd {

/// What a document's units said together. Ranges are in its text, and count bytes.
struct Findings {
  Answer answer;
  /// How many function units were asked.
  std::size_t units = 0;
  /// False if a worker died on one, so that asking again may give more.
  bool repeatable = true;
};

/// Puts a question to the selected functions, at most `width` at a time. Throws BadQuestion.
/// The question's name and position come from the selection.
Task<Findings> inquire(Snapshot snapshot, Selection selection, Question question,
                       std::size_t width);

} // namespace scevd
