#include "server/remote/confinement.h"

#include "protocol/rpc_error.h"

#include <algorithm>
#include <deque>

namespace scevd {
namespace {

namespace fs = std::filesystem;

/// As many as Linux follows in one path.
constexpr int mostLinks = 40;

bool holds(const fs::path &folder, const fs::path &path) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

} // namespace

Confinement::Confinement(const std::optional<std::string> &folder) {
  if (!folder)
    return;
  std::error_code error;
  top = fs::canonical(*folder, error);
  if (error || !fs::is_directory(*top))
    throw std::runtime_error("cannot use " + *folder +
                             " as the root: " + (error ? error.message() : "it is not a folder"));
}

bool Confinement::allows(const fs::path &path) const {
  if (!top)
    return false;
  fs::path reached;
  std::deque<fs::path> ahead(path.begin(), path.end());
  for (int links = 0; !ahead.empty();) {
    const fs::path step = std::move(ahead.front());
    ahead.pop_front();
    if (step.empty() || step == ".")
      continue;
    reached = step == ".." ? reached.parent_path() : reached / step;
    if (holds(reached, *top))
      continue;
    if (!holds(*top, reached))
      return false;
    std::error_code notALink;
    const fs::path target = fs::read_symlink(reached, notALink);
    if (notALink == std::errc::filename_too_long) // It may be one, and be reached through others.
      return false;
    if (notALink)
      continue;
    if (++links > mostLinks)
      return false;
    reached = reached.parent_path();
    ahead.insert(ahead.begin(), target.begin(), target.end());
  }
  return holds(*top, reached);
}

void Confinement::require(const std::string &path) const {
  if (!allows(path))
    throw RpcError(ErrorCode::Forbidden,
                   "cannot read " + path +
                       (top ? ": it is outside the daemon's root"
                            : ": the daemon has no --root, so a remote client must send the text"));
}

} // namespace scevd
