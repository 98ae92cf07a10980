#pragma once

#include "protocol/audit.h"

#include <set>

namespace scevd::auditing {

/// What all the compiles of an audit made of the facts that have no loop of their own to fail.
class FactUses {
public:
  /// `file` is the one that was compiled.
  void add(const std::filesystem::path &file, const std::vector<FactUse> &uses);
  /// Adds the faults, and what applies to nothing. A shard cannot tell the latter of `scevd.toml`.
  void report(const std::set<std::filesystem::path> &files, bool isShard, const Policy &policy,
              Outcome &outcome) const;

private:
  std::map<std::pair<std::filesystem::path, std::uint32_t>, FactUse> byPlace;
};

} // namespace scevd::auditing
