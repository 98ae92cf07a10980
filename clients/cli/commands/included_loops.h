#pragma once

#include "protocol/queries.h"

namespace scevd::cli {

/// Gathers the loops of a project's headers from the results of the files that include them. A loop
/// is listed once for each answer that it has.
class IncludedLoops {
public:
  /// Takes what is not in the file `own` out of a result.
  void moveFrom(Json &result, const std::string &own);
  /// A result of `scev/loops` for each file, by its URI.
  std::map<std::string, Json> take();

private:
  struct File {
    /// Those of one function together, with all that they say as the key.
    std::map<std::pair<Position, std::string>, std::vector<Loop>> functions;
    std::map<std::string, Problem> problems;
    Instances instances;
  };

  std::map<std::string, File> files;
};

} // namespace scevd::cli
