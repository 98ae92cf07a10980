#pragma once

// What the system allows this process, and what it uses.

#include <cstddef>

namespace scevd {

std::size_t usableCores();

/// Raises the limit on descriptors as far as it goes. Returns how many connections leave enough of
/// them for files and for replacing workers.
std::size_t makeRoomForConnections(std::size_t workers);

} // namespace scevd
