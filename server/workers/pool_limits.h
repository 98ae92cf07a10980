#pragma once

#include <chrono>
#include <cstddef>

namespace scevd {

using Seconds = std::chrono::duration<double>;

/// What the user allows the workers and the caches.
struct PoolLimits {
  /// For one function, from when a worker starts on it. A request may bring its own.
  Seconds deadline{10};
  /// For compiling one C or C++ file.
  Seconds compileDeadline{120};
  /// Resident memory of one worker.
  std::size_t workerMemoryBytes = std::size_t{2048} << 20;
  /// Units in the workers and answers in the daemon, together.
  std::size_t cacheMemoryBytes = std::size_t{512} << 20;
};

} // namespace scevd
