#pragma once

#include "clients/cli/project/project_flags.h"

namespace scevd::cli {

/// Finds the headers that a compile may read, but for the system's. It evaluates no condition and
/// takes every place where a name is found, so it errs towards more.
class IncludeScanner {
public:
  using Paths = std::vector<std::filesystem::path>;

  /// What the text at that path includes, directly or not, and the same for the forced headers.
  /// The paths are not normalised, since `..` may follow a symbolic link.
  Paths headersOf(const std::filesystem::path &source, std::string_view text, const Paths &folders,
                  const Paths &forced);

private:
  /// What each header that was read includes.
  std::map<std::filesystem::path, std::vector<std::string>> names;
};

} // namespace scevd::cli
