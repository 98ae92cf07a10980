#pragma once

#include "clients/cli/daemon/connection.h"
#include "clients/cli/remote/lender.h"

#include <set>

namespace scevd::cli {

/// The local files that a remote daemon holds as unsaved documents, under their own paths. It asks
/// for their headers and flags itself.
class Uploads {
public:
  /// The files that one question needs.
  using Lease = std::set<std::filesystem::path>;

  Uploads(Connection &daemon, const CompileOptions &compile);

  /// Sends a file, whose path is absolute and normal. Throws UnreadableInput.
  void send(const std::filesystem::path &file, std::string text, Language language, Lease &lease);
  /// Sends a text that is no file.
  void sendStream(const std::string &uri, std::string text, Language language);
  /// Closes the files that no other lease holds, since a daemon takes only so many.
  void release(const Lease &lease);

private:
  Connection &daemon;
  Lender lender;
  std::map<std::filesystem::path, std::size_t> holders;
};

} // namespace scevd::cli
