#include "server/documents/file_stamp.h"

namespace scevd {

using namespace std::chrono_literals;

std::optional<FileStamp> FileStamp::of(const std::string &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    return std::nullopt;
  const auto time = [](timespec t) { return t.tv_sec * 1s + t.tv_nsec * 1ns; };
  return FileStamp{status.st_dev,        status.st_ino,
                   status.st_mode,       static_cast<std::size_t>(status.st_size),
                   time(status.st_mtim), time(status.st_ctim)};
}

/// File times advance in ticks, so a file can be rewritten under the same stamp until its tick is
/// over. A time in whole seconds suggests a file system with ticks of two.
bool FileStamp::isSettled(Clock::time_point start) const {
  const std::chrono::nanoseconds tick = changed % 1s == 0ns ? 2s : 20ms;
  return changed + tick < start.time_since_epoch() ||
         changed - tick > Clock::now().time_since_epoch();
}

} // namespace scevd
