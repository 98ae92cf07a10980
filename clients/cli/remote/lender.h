#pragma once

#include "protocol/queries.h"

#include <filesystem>
#include <set>

namespace scevd::cli {

/// Answers a remote daemon's requests for local files. The daemon is not trusted with the disk: it
/// gets a project's settings, C and C++ files under the working folder or beside the files asked
/// about, and the files whose names stand in the flags or in a directive of what it already has.
class Lender {
public:
  explicit Lender(const CompileOptions &options);

  /// Takes in a text that the daemon is sent. Of code, only the directives count.
  void notice(std::string_view text, bool isCode);
  void allowFolder(const std::filesystem::path &folder) { folders.insert(folder); }
  LentFile lend(const std::filesystem::path &file);

private:
  [[nodiscard]] bool mayLend(const std::filesystem::path &file) const;

  std::optional<std::filesystem::path> database;
  std::set<std::filesystem::path> folders{std::filesystem::current_path()};
  /// Lines that may name a file.
  std::string mentions;
};

} // namespace scevd::cli
