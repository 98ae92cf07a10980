#pragma once

#include "clients/cli/daemon/connection.h"
#include "clients/cli/descriptor.h"

namespace scevd::cli {

/// A FILE argument, made known to the daemon for as long as this lasts.
///
/// The daemon reads a regular file itself. Standard input and pipes are read here, and sent as an
/// unsaved document; what JSON cannot carry (bitcode, Latin-1) goes through a temporary file.
class Input {
public:
  explicit Input(const std::string &argument);
  Input(const Input &) = delete;
  Input &operator=(const Input &) = delete;
  ~Input();

  /// Throws std::system_error if the input cannot be read.
  void open(Connection &daemon);

  /// What to call it for people: the path as typed, or `<stdin>`.
  [[nodiscard]] const std::string &name() const { return shownName; }
  /// What to call it in results.
  [[nodiscard]] const std::string &uri() const { return shownUri; }
  /// What to call it in requests.
  [[nodiscard]] std::string requestUri() const;
  /// A message of the daemon's, with `the file` in place of the name that it knows the file by.
  [[nodiscard]] std::string withoutInternalName(std::string message) const;

private:
  [[nodiscard]] std::string read() const;
  void keepInTemporaryFile(std::string_view bytes);

  bool isStandardInput;
  bool isStream;
  std::string shownName;
  std::string shownUri;
  std::string temporaryPath;
};

} // namespace scevd::cli
