#pragma once

#include <sys/stat.h>

#include <chrono>
#include <optional>
#include <string>

namespace scevd {

/// What changes when a file does.
struct FileStamp {
  using Clock = std::chrono::system_clock;

  dev_t device = 0;
  ino_t inode = 0;
  mode_t mode = 0;
  std::size_t size = 0;
  std::chrono::nanoseconds modified{};
  std::chrono::nanoseconds changed{};

  /// Nothing, with `errno` set, if there is no such file.
  static std::optional<FileStamp> of(const std::string &path);

  bool operator==(const FileStamp &) const = default;

  /// Whether it vouches for what was read from the file since `start`.
  [[nodiscard]] bool isSettled(Clock::time_point start = Clock::now()) const;
};

} // namespace scevd
