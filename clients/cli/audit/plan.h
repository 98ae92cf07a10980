#pragma once

#include "clients/cli/audit/outcome.h"
#include "clients/cli/commands/session.h"

namespace scevd::cli {

/// One way to have a file compiled.
struct View {
  /// The file's absolute path, as its includer finds it.
  std::filesystem::path path;
  /// Absent to leave the choice to the daemon.
  std::shared_ptr<const Includer> includer;
  /// Whether only a flag brings it in.
  bool isForced = false;
  /// Whether the answer counts even if the daemon compiles the file alone, as it does a `.c` file.
  bool isCertain = true;
};

/// A file whose loops are audited.
struct Target {
  /// Absolute, and without symbolic links.
  std::filesystem::path path;
  /// A header has one for each source file that may include it.
  std::vector<View> views;
  /// A header that was given by name is audited alone, if nothing includes it.
  bool isGiven = false;
  bool isIr = false;
};

struct Plan {
  /// This shard's, by path.
  std::vector<Target> targets;
  std::vector<SkippedFile> skipped;
  /// All the files given but for assembly: those that are excluded or in other shards still run.
  std::vector<std::string> program;
};

/// Adds the project's headers to the files, and takes this shard's share of those not skipped.
Plan planAudit(const Options &options);

} // namespace scevd::cli
