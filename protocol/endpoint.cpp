#include "protocol/endpoint.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace scevd {
namespace {

std::filesystem::path pathFromEnvironment(const char *name) {
  const char *value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return value != nullptr ? value : "";
}

void makePrivateDirectory(const std::filesystem::path &directory) {
  struct stat status{};
  if ((mkdir(directory.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
      lstat(directory.c_str(), &status) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot create " + directory.string());
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
    throw std::runtime_error(directory.string() + " is not a folder that only you can open; " +
                             "remove it, or set SCEVD_SOCKET");
}

} // namespace

std::filesystem::path defaultSocketPath() {
  if (auto chosen = pathFromEnvironment("SCEVD_SOCKET"); !chosen.empty())
    return chosen;
  const auto runtime = pathFromEnvironment("XDG_RUNTIME_DIR");
  const auto directory = runtime.empty()
                             ? std::filesystem::path("/tmp/scevd-" + std::to_string(geteuid()))
                             : runtime / "scevd";
  makePrivateDirectory(directory);
  return directory / "scevd.sock";
}

std::filesystem::path defaultLogPath() {
  auto state = pathFromEnvironment("XDG_STATE_HOME");
  if (!state.is_absolute())
    state = pathFromEnvironment("HOME") / ".local/state";
  if (!state.is_absolute())
    return {};
  const auto log = state / "scevd" / "scevd.log";
  std::error_code ignored; // Opening the file then fails.
  create_directories(log.parent_path(), ignored);
  return std::ofstream(log, std::ios::app) ? log : "";
}

std::filesystem::path programDirectory() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::map<std::string, std::string> includePathsOfEnvironment() {
  std::map<std::string, std::string> paths;
  for (const char *name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    if (const char *value = std::getenv(name))
      paths[name] = value;
  return paths;
}

std::string buildId(const std::filesystem::path &directory) {
  std::string id;
  for (const char *program : {"scevd", "scevd-worker"}) {
    struct stat status{};
    stat((directory / program).c_str(), &status); // A missing program counts as zeros.
    id += (id.empty() ? "" : "+") + std::to_string(status.st_size) + "-" +
          std::to_string(status.st_mtim.tv_sec) + "." + std::to_string(status.st_mtim.tv_nsec);
  }
  return id;
}

} // namespace scevd
