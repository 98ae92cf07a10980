#pragma once

// What the system allows this process, and what it uses.

#include <cstddef>

namespace scevd {

std::size_t usableCores();

/// How many peers there may be at once.
struct Room {
  std::size_t connections = 0;
  std::size_t strangers = 0;
};

/// Raises the limit on descriptors as far as it goes, and shares out those that are not needed for
/// files and for replacing workers.
Room makeRoom(std::size_t workers, std::size_t tcpListeners);

} // namespace scevd
