#pragma once

#include "analysis/input/source/frontend/command/clangd_config.h"
#include "analysis/input/source/frontend/command/command.h"
#include "analysis/input/source/frontend/files.h"
#include "analysis/source.h"

namespace scevd {

struct LoadedDatabase;

/// Where a request's commands come from: its own flags, a database or the defaults.
class Database {
public:
  /// Adds each place that it looks in to `dependencies`. Throws BadCommand.
  Database(const SourceRequest &request, Files &files, Dependencies &dependencies);

  /// A file without an entry borrows the flags of the most similar one.
  [[nodiscard]] ProjectCommand commandFor(const std::string &file, std::size_t entry = 0) const;
  [[nodiscard]] std::uint32_t entriesFor(const std::string &file) const;
  /// The files that have entries.
  [[nodiscard]] std::vector<std::string> sources() const;
  /// Differs between databases that could give different commands.
  [[nodiscard]] std::string identity() const;

private:
  [[nodiscard]] ProjectCommand writtenFor(const std::string &file, std::size_t entry) const;

  Files &files_;
  /// That of the requested file. Absent if flags are given.
  std::optional<ClangdConfig> config_;
  std::shared_ptr<const LoadedDatabase> loaded_;
  /// For a file that `loaded_` has no command for.
  ProjectCommand fallback_;
};

} // namespace scevd
