#pragma once

#include "protocol/audit.h"

#include <set>

namespace scevd::auditing {

/// What may repeat without being a loop, and what else an audit could not look at.
class Unchecked {
public:
  /// `file` is the one that was compiled.
  void add(const std::filesystem::path &file, const CompiledSource &compiled);
  /// Sorted by place. A function with no body, and a flag, is named once.
  [[nodiscard]] std::vector<Notice> noticesIn(const std::set<std::filesystem::path> &files) const;

private:
  struct Caller {
    std::filesystem::path file;
    std::string name;
    /// With keys of `callers` for callees.
    std::vector<CallSite> sites;
  };

  [[nodiscard]] std::vector<const Caller *> allCallers() const;
  void addCycles(std::vector<Notice> &notices) const;

  /// By linkage name, after the compiled file's path if it is private to that. Then by file, since
  /// a project may build several programs.
  std::map<std::string, std::map<std::filesystem::path, Caller>> callers;
  std::set<std::pair<std::filesystem::path, std::string>> droppedFlags;
};

} // namespace scevd::auditing
