#pragma once

#include "clients/cli/descriptor.h"

#include <filesystem>
#include <sys/types.h>

namespace scevd::cli {

/// A `scevd` that we started. It is detached, and outlives this object and this process.
class DaemonProcess {
public:
  DaemonProcess(const std::filesystem::path &program, const std::filesystem::path &socket);

  /// False once it has left the socket to another daemon. Throws, in the daemon's own words,
  /// if it has failed.
  bool running();

private:
  Descriptor errors;
  pid_t pid = 0;
};

} // namespace scevd::cli
