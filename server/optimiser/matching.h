#pragma once

#include "server/queries/inquiry.h"

namespace scevd {

/// In the client's terms, as the findings are.
struct Matched {
  /// One for each loop.
  std::vector<Remark> remarks;
  std::vector<Expansion> expansions;
};

/// Ties what the optimiser did to the loops that were found in the same text.
Matched match(const Findings &findings, const std::vector<OptimisedFunction> &functions,
              const Outline &text, PositionEncoding encoding);

/// The linkage names of the functions with these loops, and of their templates' other instances.
std::vector<std::string> functionsOf(const Findings &findings);

} // namespace scevd
