#pragma once

#include "analysis/input/source/frontend/command/flags.h"

namespace scevd {

struct CompilerFacts {
  std::string target;
  bool isGcc = false;
  /// Of a GCC, as it prints it.
  std::string version;
  /// The system's include folders, in the order of search.
  std::vector<std::string> includeFolders;
};

/// Runs `program` on an empty input, or remembers what it said. Throws BadCommand.
CompilerFacts queryCompiler(const std::string &program, const ProjectCommand &command,
                            const Flags &flags, bool isCxx, Files &files);

} // namespace scevd
