#pragma once

// How a client finds its daemon, and tells whether it is of the same build.

#include <filesystem>
#include <map>
#include <string>

namespace scevd {

/// The exit status of a daemon that finds another on its socket.
inline constexpr int socketTakenStatus = 3;

/// `$SCEVD_SOCKET`, else `scevd.sock` in `$XDG_RUNTIME_DIR/scevd` or in `/tmp/scevd-UID`.
/// Creates that folder, and throws std::runtime_error unless it is this user's alone.
std::filesystem::path defaultSocketPath();

/// `scevd.log` in `$XDG_STATE_HOME/scevd` or in `~/.local/state/scevd`. Creates that folder, and is
/// empty if the log cannot be written there.
std::filesystem::path defaultLogPath();

/// The folder of the running program, where `scev`, `scevd` and `scevd-worker` lie together.
std::filesystem::path programDirectory();

/// Changes whenever `scevd` or `scevd-worker` in this folder does.
std::string buildId(const std::filesystem::path &directory);

/// The variables of this process's environment that give a compiler further include folders.
std::map<std::string, std::string> includePathsOfEnvironment();

} // namespace scevd
