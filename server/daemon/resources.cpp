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

Room makeRoom(std::size_t workers, std::size_t tcpListeners) {
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
  const std::size_t reserved = 24 + 3 * workers + tcpListeners;
  const std::size_t spare = std::max<std::size_t>(descriptors.rlim_max, reserved) - reserved;
  const std::size_t strangers =
      tcpListeners == 0 ? 0 : std::clamp<std::size_t>(spare / 4, 1, maxStrangers);
  return {std::clamp(spare, strangers + 1, strangers + maxConnections) - strangers, strangers};
}

} // namespace scevd
