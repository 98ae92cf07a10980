#pragma once

#include "clients/cli/gates/settings.h"
#include "protocol/audit.h"

namespace scevd::cli {

struct WorkSettings : GateSettings {
  std::optional<std::uint32_t> top;
  std::optional<auditing::Count> max;
  std::uint32_t growthPercent = 10;
};

} // namespace scevd::cli
