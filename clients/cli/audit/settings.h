#pragma once

#include "protocol/audit.h"

namespace scevd::cli {

using auditing::Count;
using auditing::Policy;
using auditing::Shard;

enum class AuditFormat : std::uint8_t { Text, Json, Sarif };

struct AuditSettings {
  Policy policy;
  std::vector<std::string> excluded;
  Shard shard;
  std::optional<std::string> baseline;
  /// Empty if the option names no file.
  std::optional<std::string> baselineToWrite;
  AuditFormat format = AuditFormat::Text;
  bool listsAll = false;
};

} // namespace scevd::cli
