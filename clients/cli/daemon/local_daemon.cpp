#include "clients/cli/daemon/local_daemon.h"

#include "clients/cli/daemon/daemon_process.h"
#include "protocol/endpoint.h"

#include <thread>

namespace scevd::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto startDeadline = 20s;
constexpr auto pollInterval = 1ms;
/// How long the winner of a race to start gets, before we try again ourselves.
constexpr auto respawnInterval = 50ms;

} // namespace

std::optional<Connection> findDaemon(const std::filesystem::path &socket) {
  auto stream = connectToSocket(socket);
  if (!stream)
    return std::nullopt;
  try {
    return Connection(std::move(stream));
  } catch (const Disconnected &) {
    return std::nullopt; // It was just leaving.
  }
}

Connection findOrStartDaemon(const std::filesystem::path &socket) {
  using Clock = std::chrono::steady_clock;
  const std::filesystem::path directory = programDirectory();
  const std::filesystem::path program = directory / "scevd";
  std::optional<DaemonProcess> started;
  auto nextStart = Clock::now();
  for (const auto deadline = nextStart + startDeadline; Clock::now() < deadline;) {
    if (auto found = findDaemon(socket)) {
      // With no daemon of our own to put in its place, any build will do.
      if (found->server().build == buildId(directory) || !std::filesystem::exists(program))
        return std::move(*found);
      found->stopDaemon();
    }
    if (started && !started->running())
      started.reset();
    if (!started && Clock::now() >= nextStart) {
      started.emplace(program, socket);
      nextStart = Clock::now() + respawnInterval;
    }
    std::this_thread::sleep_for(pollInterval);
  }
  throw std::runtime_error("no daemon of this build answered on " + socket.string() + " in " +
                           std::to_string(startDeadline.count()) + " s");
}

} // namespace scevd::cli
