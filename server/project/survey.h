#pragma once

#include "protocol/audited_files.h"
#include "server/project/fact_uses.h"
#include "server/project/review.h"
#include "server/project/unchecked.h"
#include "server/workers/unit_cache.h"

#include <set>

namespace scevd::auditing {

/// What an audit has learnt of a project so far. Files are named without symbolic links.
class Survey {
public:
  struct File {
    std::optional<std::string> text;
    std::optional<CompileCommand> command;
    std::vector<SourceComment> comments;
    bool isIr = false;
    /// Whether it was named to the audit, and whether a file that was includes it.
    bool isGiven = false;
    bool isIncluded = false;
    /// Equal ones are held once, by their content.
    std::map<ContentKey, Sighting> sightings;
  };

  Survey(const AuditParams &params, std::filesystem::path folder)
      : excluded(params.exclude), shard(params.shard), folder(std::move(folder)) {}

  /// Null if the file is skipped. `alias` is another of its names.
  File *admit(const std::filesystem::path &real, const std::filesystem::path &alias, bool isGiven);
  static void add(File &file, Sighting sighting);
  /// This shard's part of the files that are admitted so far. They are dealt out in turn, in an
  /// order that does not depend on where the folder lies.
  [[nodiscard]] std::vector<std::filesystem::path> share() const;
  /// Uses up the sightings.
  Outcome conclude(const AuditParams &params);

  std::map<std::filesystem::path, File> files;
  Unchecked unchecked;
  FactUses factUses;
  /// Those of headers, which the next includer is likely to share.
  std::set<std::shared_ptr<ResidentUnit>> units;

private:
  std::vector<std::string> excluded;
  Shard shard;
  std::filesystem::path folder;
  std::map<std::filesystem::path, SkippedFile> skipped;
};

} // namespace scevd::auditing
