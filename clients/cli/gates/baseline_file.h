#pragma once

#include "clients/cli/descriptor.h"
#include "protocol/json.h"

#include <filesystem>
#include <functional>

namespace scevd::cli {

/// The text as it comes back from a file of JSON, which holds only UTF-8.
std::string asStored(const std::string &text);

/// A file of JSON with a format and a version, which names paths from its own folder.
class BaselineFile {
public:
  struct Kind {
    std::string command;
    std::string format;
    /// The one that is written. Each earlier one is read too.
    int version = 1;
  };

  BaselineFile(const std::filesystem::path &file, Kind kind);

  /// Throws if the file cannot be read, is no such baseline, has an unknown version, or has a shape
  /// that `take` refuses.
  void read(const std::function<void(const Json &)> &take) const;
  /// Whether it is missing or empty.
  [[nodiscard]] bool isNew() const;
  /// Keeps other writers out while it is held.
  [[nodiscard]] Descriptor lock() const;
  /// Adds the format and the version. The caller holds the lock.
  void write(Json content) const;

  [[nodiscard]] std::string keyOf(const std::filesystem::path &file) const;
  [[nodiscard]] std::filesystem::path pathOf(const std::string &key) const;
  [[nodiscard]] bool isGone(const std::string &key) const;

private:
  /// As the user typed it.
  std::string name;
  /// Absolute, and without symbolic links.
  std::filesystem::path path;
  Kind kind;
};

} // namespace scevd::cli
