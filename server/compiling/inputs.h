#pragma once

#include "analysis/input/outline/outline.h"
#include "server/documents/file_stamp.h"
#include "server/remote/confinement.h"

#include <set>

namespace scevd {

/// Unsaved source, by path. An outline that is held here is never changed, so it names one text.
using Buffers = std::map<std::string, std::shared_ptr<const Outline>>;

/// The other files that a compile read or looked for, as they were then.
class Inputs {
public:
  Inputs() = default;
  /// Looks at the files, just after a compile that began at `start` and was given `buffers`.
  /// With a `confinement`, which may be null, any other file than its own and the system's counts
  /// as missing.
  Inputs(const std::vector<std::string> &paths, const Buffers &buffers,
         FileStamp::Clock::time_point start, const Confinement *confinement);

  /// Whether a compile with these buffers would read the same.
  [[nodiscard]] bool areCurrent(const Buffers &buffers);
  [[nodiscard]] std::vector<std::string> paths() const;
  /// Those that no buffer is sure to stand for, but for the system's, as the compiler spelt them.
  [[nodiscard]] std::vector<std::string> soughtOnDisk() const;
  /// Takes in the project's files of another compile with the same buffers.
  void add(const Inputs &other);

private:
  struct File {
    std::string path;
    /// Absent if there was none.
    std::optional<FileStamp> stamp;
  };

  /// Whether a path that is not in `read` leads to one of the files by a link.
  bool isAlias(const std::string &path);
  [[nodiscard]] std::optional<FileStamp> stampOf(const std::string &path) const;

  const Confinement *confinement = nullptr;
  std::vector<File> projectFiles;
  /// Paths with `..` that were taken for a buffer's.
  std::vector<std::string> roundabout;
  /// These are hundreds, and hardly ever change, so they are looked at once a second at most.
  std::vector<File> systemFiles;
  std::chrono::steady_clock::time_point systemChecked = std::chrono::steady_clock::now();
  /// All of them, with the buffer that stood in for each, or null.
  Buffers read;
  std::size_t buffersRead = 0;
  /// Paths that were found to be no alias.
  std::set<std::string> unrelated;
  bool changed = false;
};

} // namespace scevd
