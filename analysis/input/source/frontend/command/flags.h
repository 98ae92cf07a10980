#pragma once

#include "analysis/input/source/frontend/command/command.h"
#include "analysis/input/source/frontend/files.h"

namespace scevd {

/// A project's flags, sorted into those that are safe and bear on the meaning of the source, and
/// the rest. Inputs, outputs and `-c` are in neither.
struct Flags {
  Arguments kept;
  Arguments dropped;
  /// Every flag as one word, in its usual spelling, for readSemantics().
  Arguments all;
  /// The values of `-x`, `-std` and `--target`, which are not in `kept`; empty if not given.
  std::string language;
  std::string standard;
  std::string target;
  /// Of `-I` and the like, as absolute paths.
  std::vector<std::string> includeFolders;
};

/// Whether the flags are in the syntax of Microsoft's `cl`.
bool isClCommand(const ProjectCommand &command);

/// Expands response files, and adds them to `dependencies`. Throws BadCommand.
Flags sortFlags(const ProjectCommand &command, Files &files, Dependencies &dependencies);

} // namespace scevd
