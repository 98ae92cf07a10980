#include "clients/cli/commands/commands.h"
#include "clients/cli/daemon/local_daemon.h"
#include "clients/cli/remote/remote_daemon.h"
#include "clients/cli/reports/reports.h"
#include "clients/cli/terminal/text.h"
#include "protocol/endpoint.h"
#include "protocol/rpc_error.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

Json parseParams(const std::optional<std::string> &text) {
  try {
    return text ? Json::parse(*text) : Json();
  } catch (const Json::exception &error) {
    const std::string message = error.what(); // It starts with "[json.exception.ID] ".
    throw std::runtime_error("the params are not JSON:" + message.substr(message.find(']') + 1));
  }
}

/// A remote daemon that does not answer is an error.
std::optional<Connection> runningDaemon(const ServerOptions &server) {
  if (server.address.empty())
    return findDaemon(defaultSocketPath());
  return reachDaemon(server);
}

void printNoDaemon() {
  Terminal(stdout, ColorChoice::Never)
      .write("No daemon is running on " + printable(defaultSocketPath().native()) + ".\n");
}

} // namespace

void printJson(const Json &result) {
  Terminal(stdout, ColorChoice::Never).write(serialize(result, 2) + "\n");
}

ExitStatus call(const Options &options) {
  Json params = parseParams(options.params);
  Connection daemon = reachDaemon(options.server);
  try {
    const Json result = daemon.request(options.method, std::move(params));
    printJson(result);
    const bool problems = result.contains("problems") && !result["problems"].empty();
    return problems ? ExitStatus::BadInput : ExitStatus::Answered;
  } catch (const RpcError &error) {
    throw std::runtime_error(error.what() +
                             (" (code " + std::to_string(static_cast<int>(error.code)) + ")"));
  }
}

ExitStatus status(const Options &options) {
  auto daemon = runningDaemon(options.server);
  Json stats = daemon ? daemon->request("scev/stats", nullptr)
                      : Json{{"socket", defaultSocketPath().native()}};
  stats["running"] = daemon.has_value();
  if (options.json)
    printJson(stats);
  else if (daemon)
    statusTable(daemon->server(), stats.get<Stats>()).print(Terminal(stdout, options.color));
  else
    printNoDaemon();
  return ExitStatus::Answered;
}

ExitStatus stop(const Options &options) {
  auto daemon = runningDaemon(options.server);
  if (daemon)
    daemon->stopDaemon();
  if (options.json)
    printJson({{"stopped", daemon.has_value()}});
  else if (daemon)
    Terminal(stdout, options.color).write("Stopped the daemon.\n");
  else
    printNoDaemon();
  return ExitStatus::Answered;
}

} // namespace scevd::cli
