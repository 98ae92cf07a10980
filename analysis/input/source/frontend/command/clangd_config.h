#pragma once

#include "analysis/input/source/frontend/command/command.h"
#include "analysis/input/source/frontend/files.h"

namespace scevd {

/// What the `.clangd` files above a file say under `CompileFlags`.
class ClangdConfig {
public:
  /// Adds each place that it looks in to `dependencies`. Throws BadCommand for bad YAML.
  ClangdConfig(const std::string &file, Files &files, Dependencies &dependencies);

  void apply(ProjectCommand &command) const;

  /// The folder of the database, or empty if there is to be none. Absent if it is searched for.
  std::optional<std::string> database;
  /// That of all the files, each after its path.
  std::string text;

  /// One YAML document. Each list may be written as a single word.
  struct Fragment {
    /// By their path, such as `CompileFlags.Add`.
    std::map<std::string, Arguments> values;
  };

private:
  std::vector<Fragment> fragments_;
};

} // namespace scevd
