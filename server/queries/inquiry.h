#pragma once

#include "server/documents/document.h"
#include "server/queries/selection.h"
#include "server/rpc/request.h"

namespace scevd {

/// A function that was asked, and which of the answer's loops are its own.
struct AskedFunction {
  /// For people.
  std::string name;
  Range range;
  Range head;
  std::size_t firstLoop = 0;
  std::size_t loops = 0;
};

/// What a document's units said together. Ranges are in its text, and count bytes.
struct Findings {
  Answer answer;
  std::vector<AskedFunction> functions;
  /// How many function units were asked.
  std::size_t units = 0;
  /// False if one crashed or passed a limit, since the quarantine decides about a new try.
  bool repeatable = true;
};

/// How much of the workers an inquiry may take.
struct Allowance {
  /// Functions under way at a time.
  std::size_t width = 1;
  /// For each function.
  Seconds deadline{};
};

/// Puts a question to the selected functions. Throws BadQuestion, and the error of a cancelled
/// request. The question's name and position come from the selection.
Task<Findings> inquire(Snapshot snapshot, Selection selection, Question question,
                       Allowance allowance, Request &request);

} // namespace scevd
