#pragma once

#include "clients/cli/daemon/connection.h"
#include "clients/cli/descriptor.h"
#include "clients/cli/remote/uploads.h"

namespace scevd::cli {

/// A FILE argument, made known to the daemon for as long as this lasts.
///
/// The daemon reads a regular file itself. Standard input and pipes are read here, and sent as an
/// unsaved document; what JSON cannot carry (bitcode, Latin-1) goes through a temporary file.
/// A remote daemon is sent the text of both.
class Input {
public:
  /// A stream without a telling name is IR, unless there are compiler flags.
  Input(const std::string &argument, const CompileOptions &compile);
  Input(const Input &) = delete;
  Input &operator=(const Input &) = delete;
  ~Input();

  /// For the local daemon. Throws std::system_error or UnreadableInput if it cannot be read.
  void open(Connection &daemon);
  /// For a remote daemon; throws as `open` does.
  void upload(Uploads &uploads, Uploads::Lease &lease);
  /// For a file that a remote daemon has.
  void placeUnder(const std::filesystem::path &root);

  [[nodiscard]] bool isSource() const { return language != Language::Ir; }
  [[nodiscard]] bool isPiped() const { return isStream; }
  /// What to call it for people: the path as typed, or `<stdin>`.
  [[nodiscard]] const std::string &name() const { return shownName; }
  /// What to call it in results.
  [[nodiscard]] const std::string &uri() const { return shownUri; }
  /// What to call it in requests.
  [[nodiscard]] const std::string &requestUri() const { return daemonUri; }
  /// A message of the daemon's, with `the file` in place of the name that it knows the file by.
  [[nodiscard]] std::string withoutInternalName(std::string message) const;

private:
  [[nodiscard]] std::string read() const;
  void keepInTemporaryFile(std::string_view bytes);

  bool isStandardInput;
  bool isStream;
  Language language;
  std::string shownName;
  std::string shownUri;
  std::string daemonUri;
  std::string temporaryPath;
};

/// Whether the name is that of a C or C++ file or header.
bool namesSource(const std::string &file);

} // namespace scevd::cli
