#include "server/workers/worker_process.h"

#include <spdlog/spdlog.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

namespace scevd {
namespace {

/// Starts the program with `socket` and the daemon's standard error. It gets nothing else, so what
/// LLVM prints cannot reach a client. Returns an errno.
int launch(std::string program, int socket, pid_t &pid) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, workerDescriptor);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, workerDescriptor + 1);
  const std::array<char *, 2> arguments{program.data(), nullptr};
  const int error = posix_spawn(&pid, program.c_str(), &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

} // namespace

WorkerProcess::WorkerProcess(const Executor &executor, const std::filesystem::path &program) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
  transport = socketTransport(executor, ends[0]);
  output = std::make_shared<WriteQueue>(executor, transport);
  const int error = launch(program, ends[1], processId);
  close(ends[1]);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + program.string());
}

Task<std::optional<std::string>> WorkerProcess::receive() {
  while (true) {
    while (std::optional<std::string> message = decoder.next())
      if (std::exchange(greeted, true))
        co_return message;
    const std::size_t size = co_await transport->read(buffer);
    if (size == 0)
      co_return std::nullopt;
    decoder.feed(std::string_view(buffer.data(), size));
  }
}

WorkerProcess::Ending WorkerProcess::end() {
  if (!ending) {
    kill(processId, SIGKILL);
    transport->close();
    int status = 0;
    while (waitpid(processId, &status, 0) < 0 && errno == EINTR) {
    }
    ending = Ending{status};
  }
  return *ending;
}

std::size_t residentBytes(int pid) {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::size_t shared = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid)) >> mapped >> resident >> shared;
  return (resident - shared) * static_cast<std::size_t>(getpagesize());
}

bool WorkerProcess::Ending::wasKilled() const {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return signal == SIGKILL || signal == SIGTERM || signal == SIGHUP;
}

bool WorkerProcess::Ending::ranOutOfMemory() const {
  return WIFEXITED(status) && WEXITSTATUS(status) == outOfMemoryStatus;
}

std::string WorkerProcess::Ending::text() const {
  return WIFSIGNALED(status)
             ? fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
             : fmt::format("exit status {}", WEXITSTATUS(status));
}

} // namespace scevd
