#include "clients/cli/audit/examine.h"

#include "clients/cli/commands/session.h"
#include "protocol/audited_files.h"

namespace scevd::cli {

/// A daemon holds only so many files, and passes them all to each compile.
constexpr std::size_t sourcesSentAtOnce = 32;

Outcome examine(const Options &options) {
  for (const std::string &file : options.files)
    if (const Input input(file, options.query.compile); input.isPiped())
      throw std::runtime_error("an audit takes files, and " + input.name() + " is a pipe");
  Session session(options);
  std::vector<std::string> files = session.files(false);
  // A header is audited alone in the end, if nothing includes it, so it must still be there.
  const auto headers = std::ranges::partition(files, std::not_fn(isHeader));
  std::span<const std::string> rest(files);
  if (!options.server.address.empty() && !options.remoteFiles &&
      options.query.scope != Scope::Program)
    for (; rest.size() > headers.size() + sourcesSentAtOnce; rest = rest.subspan(sourcesSentAtOnce))
      session.audit(rest.first(sourcesSentAtOnce), true);
  return session.audit(rest, false);
}

} // namespace scevd::cli
