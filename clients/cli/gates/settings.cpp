#include "clients/cli/gates/settings.h"

#include <stdexcept>

namespace scevd::cli {

void GateSettings::settle(bool wantsJson, const std::string &usualBaseline) {
  if (wantsJson)
    format = Format::Json;
  if (const auto &written = baselineToWrite) {
    if (!written->empty() && baseline.value_or(*written) != *written)
      throw std::runtime_error("--baseline and --write-baseline name different files");
    baseline = written->empty() ? baseline.value_or(usualBaseline) : *written;
  }
}

} // namespace scevd::cli
