#include "clients/cli/commands/commands.h"
#include "clients/cli/daemon/local_daemon.h"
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

void printNoDaemon(const std::filesystem::path &socket) {
  Terminal(stdout, ColorChoice::Never)
      .write("No daemon is running on " + printable(socket.native()) + ".\n");
}

} // namespace

void printJson(const Json &result) {
  Terminal(stdout, ColorChoice::Never).write(serialize(result, 2) + "\n");
}

ExitStatus call(const Options &options) {
  Json params = parseParams(options.params);
  Connection daemon = findOrStartDaemon(defaultSocketPath());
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
  const std::filesystem::path socket = defaultSocketPath();
  auto daemon = findDaemon(socket);
  Json stats = daemon ? daemon->request("scev/stats", nullptr) : Json{{"socket", socket.native()}};
  stats["running"] = daemon.has_value();
  if (options.json)
    printJson(stats);
  else if (daemon)
    statusTable(daemon->server(), stats.get<Stats>()).print(Terminal(stdout, options.color));
  else
    printNoDaemon(socket);
  return ExitStatus::Answered;
}

ExitStatus stop(const Options &options) {
  const std::filesystem::path socket = defaultSocketPath();
  auto daemon = findDaemon(socket);
  if (daemon)
    daemon->stopDaemon();
  if (options.json)
    printJson({{"stopped", daemon.has_value()}});
  else if (daemon)
    Terminal(stdout, options.color).write("Stopped the daemon.\n");
  else
    printNoDaemon(socket);
  return ExitStatus::Answered;
}

} // namespace scevd::cli
