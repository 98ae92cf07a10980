#pragma once

#include "protocol/queries.h"

#include <filesystem>

namespace scevd::cli {

/// The files and folders that a source file's flags name. All are absolute.
struct FlagPaths {
  /// The database and response files.
  std::vector<std::filesystem::path> flagFiles;
  std::vector<std::filesystem::path> includeFolders;
  /// Each place where a header of `-include` or `-imacros` may be.
  std::vector<std::filesystem::path> forcedHeaders;
};

/// Reads flags just far enough to know which files a compile may read. It is the daemon that
/// chooses and applies them.
class ProjectFlags {
public:
  struct Command {
    std::filesystem::path directory;
    /// The first is the compiler, or empty if none is named.
    std::vector<std::string> words;
  };

  explicit ProjectFlags(CompileOptions options) : options(std::move(options)) {}

  FlagPaths pathsFor(const std::filesystem::path &source);

private:
  using Commands = std::map<std::filesystem::path, Command>;

  [[nodiscard]] std::optional<std::filesystem::path>
  databaseFor(const std::filesystem::path &source) const;
  const Commands &commandsOf(const std::filesystem::path &database);
  static Commands readDatabase(const std::filesystem::path &database);

  CompileOptions options;
  std::map<std::filesystem::path, Commands> databases;
};

/// False also where it may not be looked at.
bool isFile(const std::filesystem::path &path);

} // namespace scevd::cli
