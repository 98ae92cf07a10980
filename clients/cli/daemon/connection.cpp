#include "clients/cli/daemon/connection.h"

#include "protocol/rpc_error.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

/// For what a daemon does without analysing anything.
constexpr std::chrono::seconds promptly{20};

} // namespace

Connection::Connection(std::unique_ptr<Stream> stream) : stream(std::move(stream)) {
  // Positions stay in LSP's default encoding, since `--json` prints them.
  const Json params{{"processId", nullptr},
                    {"rootUri", nullptr},
                    {"clientInfo", {{"name", "scev"}, {"version", SCEV_VERSION}}},
                    {"capabilities", Json::object()}};
  request("initialize", params, promptly).at("serverInfo").get_to(serverInfo);
  notify("initialized", Json::object());
}

Json Connection::request(const std::string &method, Json params, Patience patience) {
  return await(begin(method, std::move(params)), nullptr, patience);
}

int Connection::begin(const std::string &method, Json params, bool withProgress) {
  ++lastId;
  if (withProgress)
    params["workDoneToken"] = lastId;
  send({{"id", lastId}, {"method", method}}, std::move(params));
  return lastId;
}

Json Connection::await(int id, const ProgressHandler &progress, Patience patience) {
  while (!replies.contains(id)) {
    const auto message = std::make_shared<Json>(receive(patience));
    if (!message->contains("method")) // An error about the connection itself has no id.
      replies[(*message)["id"].is_null() ? id : message->at("id").get<int>()] = message;
    else if (progress && message->at("method") == "$/progress" &&
             message->at("params").at("token") == id)
      progress(message->at("params").at("value"));
  }
  Json reply = std::move(*replies.extract(id).mapped());
  if (const auto error = reply.find("error"); error != reply.end())
    throw RpcError(error->at("code").get<ErrorCode>(), error->at("message").get<std::string>());
  return std::move(reply.at("result"));
}

void Connection::notify(const std::string &method, Json params) {
  send({{"method", method}}, std::move(params));
}

void Connection::stopDaemon() {
  try {
    request("scev/stop", nullptr, promptly);
    while (true)
      stream->receive(promptly);
  } catch (const Disconnected &) {
    return;
  }
}

void Connection::send(Json message, Json params) {
  message["jsonrpc"] = "2.0";
  if (!params.is_null())
    message["params"] = std::move(params);
  stream->send(encodeFrame(serialize(message)));
}

Json Connection::receive(Patience patience) {
  while (true) {
    if (const auto body = decoder.next())
      return Json::parse(*body);
    decoder.feed(stream->receive(patience));
  }
}

} // namespace scevd::cli
