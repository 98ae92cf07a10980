#include "server/remote/rights.h"

#include "protocol/rpc_error.h"

#include <spdlog/fmt/fmt.h>

namespace scevd {
namespace {

void requireWithin(std::string_view name, std::optional<double> asked, Seconds limit) {
  if (asked && Seconds(*asked) > limit)
    throw RpcError(ErrorCode::Forbidden,
                   fmt::format("a remote client cannot raise '{}' above the daemon's {} s", name,
                               limit.count()));
}

} // namespace

void checkRights(const Session &session, std::optional<double> deadline,
                 const CompileOptions &options) {
  if (!session.isRemote())
    return;
  const PoolLimits &limits = session.services.workers.limits();
  requireWithin("deadline", deadline, limits.deadline);
  requireWithin("compileDeadline", options.compileDeadline, limits.compileDeadline);
  if (!options.allowedCompilers.empty())
    throw RpcError(ErrorCode::Forbidden, "a remote client cannot set 'allowedCompilers'");
}

} // namespace scevd
