#include "clients/cli/daemon/connection.h"

#include "protocol/endpoint.h"
#include "protocol/rpc_error.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {

Connection::Connection(std::unique_ptr<Stream> stream, const std::optional<std::string> &token,
                       Patience patience)
    : stream(std::move(stream)) {
  // Positions stay in LSP's default encoding, since `--json` prints them.
  Json params{{"processId", nullptr},
              {"rootUri", nullptr},
              {"clientInfo", {{"name", "scev"}, {"version", SCEV_VERSION}}},
              {"capabilities", Json::object()}};
  if (token)
    params["initializationOptions"]["token"] = *token;
  else
    params["initializationOptions"]["includePaths"] = includePathsOfEnvironment();
  Json result = request("initialize", std::move(params), patience);
  result.at("serverInfo").get_to(serverInfo);
  if (result["root"].is_string())
    rootFolder = uriToPath(result["root"].get<std::string>());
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
  while (!replies.contains(id))
    receiveFor(id, progress, patience);
  Json reply = std::move(*replies.extract(id).mapped());
  if (const auto error = reply.find("error"); error != reply.end())
    throw RpcError(error->at("code").get<ErrorCode>(), error->at("message").get<std::string>(),
                   error->value("/data/functionAbsent"_json_pointer, false));
  return std::move(reply.at("result"));
}

void Connection::receiveFor(int id, const ProgressHandler &progress, Patience patience) {
  const auto message = std::make_shared<Json>(receive(patience));
  if (!message->contains("method")) // An error about the connection itself has no id.
    replies[(*message)["id"].is_null() ? id : message->at("id").get<int>()] = message;
  else if (progress && message->at("method") == "$/progress" &&
           message->at("params").at("token") == id)
    progress(message->at("params").at("value"));
  else if (message->at("method") == "scev/readFiles")
    answerReadFiles(*message);
}

void Connection::answerReadFiles(const Json &request) {
  Json files = Json::array();
  for (const Json &path : request.at("params").at("paths"))
    files.push_back(onReadFiles ? onReadFiles(path.get<std::string>()) : LentFile());
  send({{"id", request.at("id")}, {"result", std::move(files)}}, nullptr);
}

void Connection::notify(const std::string &method, Json params) {
  send({{"method", method}}, std::move(params));
}

void Connection::open(const std::string &uri, Language language, std::string text) {
  constexpr std::array languageIds{"llvm", "c", "cpp"}; // In the order of `Language`.
  Json params{{"textDocument",
               {{"uri", uri},
                {"languageId", languageIds.at(static_cast<std::size_t>(language))},
                {"version", 1}}}};
  params["textDocument"]["text"] = std::move(text);
  notify("textDocument/didOpen", std::move(params));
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
