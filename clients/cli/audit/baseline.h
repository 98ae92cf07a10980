#pragma once

#include "clients/cli/audit/outcome.h"
#include "clients/cli/gates/baseline_file.h"

namespace scevd::cli {

/// Findings that are known, in a file that names paths from its own folder.
class Baseline {
public:
  /// Throws if the file cannot be read, is no baseline, or has an unknown version.
  static Baseline read(const std::filesystem::path &path);
  /// The same, but a missing or empty file holds no findings.
  static Baseline readIfAny(const std::filesystem::path &path);

  /// Replaces the findings of the files that were analysed whole, and drops those of files that are
  /// gone. The rest stay, so shards can write one baseline, even at the same time.
  static Baseline update(const std::filesystem::path &path, const Outcome &outcome);

  /// Sets `isInBaseline` where a finding's bound has not grown, and tells of the entries that no
  /// longer apply.
  void mark(Outcome &outcome, const Policy &policy) const;

private:
  using Findings = std::map<Fingerprint, std::optional<Count>>;

  explicit Baseline(const std::filesystem::path &path);
  void write() const;

  BaselineFile file;
  /// By file. Each has its bound, if it had one and the file is of version 2.
  std::map<std::string, Findings> findings;
};

} // namespace scevd::cli
