#pragma once

#include "clients/cli/gates/settings.h"
#include "protocol/audit.h"

namespace scevd::cli {

using auditing::Count;
using auditing::Policy;
using auditing::Shard;

struct AuditSettings : GateSettings {
  Policy policy;
  std::vector<std::string> excluded;
  Shard shard;
  bool listsAll = false;
};

} // namespace scevd::cli
