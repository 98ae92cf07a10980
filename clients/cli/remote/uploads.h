#pragma once

#include "clients/cli/daemon/connection.h"
#include "clients/cli/project/includes.h"
#include "protocol/language.h"

#include <set>

namespace scevd::cli {

/// The local files that a remote daemon holds as unsaved documents, under their own paths.
class Uploads {
public:
  /// The files that one question needs.
  using Lease = std::set<std::filesystem::path>;

  Uploads(Connection &daemon, const CompileOptions &compile) : daemon(daemon), flags(compile) {}

  /// Sends a file, whose path is absolute and normal. Throws UnreadableInput.
  void send(const std::filesystem::path &file, std::string text, Language language, Lease &lease);
  /// Sends what compiling the text at that path may read, but for the system's headers.
  void sendDependencies(const std::filesystem::path &source, std::string_view text, Lease &lease);
  /// Closes the files that no other lease holds, since a daemon takes only so many.
  void release(const Lease &lease);

private:
  Connection &daemon;
  ProjectFlags flags;
  IncludeScanner scanner;
  std::map<std::filesystem::path, std::size_t> holders;
  /// These stay, as each file of a project needs them.
  Lease flagFiles;
};

} // namespace scevd::cli
