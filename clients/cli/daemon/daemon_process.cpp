#include "clients/cli/daemon/daemon_process.h"

#include "protocol/endpoint.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace scevd::cli {
namespace {

constexpr const char *idleSeconds = "1800";

/// Starts a program in its own session, holding nothing of ours: a pipe that it kept open would
/// hang whoever reads our output, and a folder could not be unmounted. Returns an `errno`.
int spawnDetached(pid_t &pid, const char *const *arguments, int errors) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&files, "/");

  sigset_t signals;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  const int error = posix_spawn(&pid, arguments[0], &files, &attributes,
                                const_cast<char *const *>(arguments), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

std::string describeEnd(int status) {
  if (WIFSIGNALED(status))
    return "signal " + std::to_string(WTERMSIG(status));
  return "exit status " + std::to_string(WEXITSTATUS(status));
}

} // namespace

DaemonProcess::DaemonProcess(const std::filesystem::path &program,
                             const std::filesystem::path &socket)
    : errors(memfd_create("scevd-stderr", MFD_CLOEXEC), "cannot start the daemon") {
  const std::string absolute = std::filesystem::absolute(socket);
  const std::string log = defaultLogPath();
  std::vector arguments{program.c_str(), "--socket", absolute.c_str(), "--idle-timeout",
                        idleSeconds};
  if (!log.empty())
    arguments.insert(arguments.end(), {"--log-file", log.c_str()});
  arguments.push_back(nullptr);
  if (const int error = spawnDetached(pid, arguments.data(), errors.get()))
    throw std::system_error(error, std::generic_category(), "cannot start " + program.string());
}

bool DaemonProcess::running() {
  int status = 0;
  if (waitpid(pid, &status, WNOHANG) == 0)
    return true;
  if (WIFEXITED(status) && (WEXITSTATUS(status) == socketTakenStatus || WEXITSTATUS(status) == 0))
    return false;
  lseek(errors.get(), 0, SEEK_SET);
  throw std::runtime_error("the daemon did not start (" + describeEnd(status) + ")\n" +
                           readAll(errors.get(), "the daemon's errors"));
}

} // namespace scevd::cli
