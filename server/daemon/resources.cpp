#include "server/daemon/resources.h"

#include "protocol/limits.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace scevd {

std::size_t usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::size_t makeRoomForConnections(std::size_t workers) {
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
  const std::size_t reserved = 24 + 3 * workers;
  return std::clamp<std::size_t>(descriptors.rlim_max, reserved + 1, reserved + maxConnections) -
         reserved;
}

} // namespace scevd
