#include "server/rpc/message.h"

#include "analysis/model/answer.h"

#include <algorithm>

namespace scevd {
namespace {

/// Copying and printing JSON recurse, so depth is bounded before either happens.
bool isDeeperThan(const Json &json, int depth) {
  return json.is_structured() &&
         (depth == 0 || std::any_of(json.begin(), json.end(), [&](const Json &element) {
            return isDeeperThan(element, depth - 1);
          }));
}

void require(bool holds, const std::string &otherwise) {
  if (!holds)
    throw RpcError(ErrorCode::InvalidRequest, otherwise);
}

void readEnvelope(Json json, Message &message) {
  require(!json.is_array(), "batches are not supported; send one message at a time");
  require(json.is_object(), "a message must be a JSON object");
  if (!json.contains("method") && (json.contains("result") || json.contains("error"))) {
    message.kind = Message::Kind::Response;
    return;
  }
  const bool hasId = json.contains("id");
  if (hasId) {
    const Json &id = json["id"];
    require(id.is_string() || id.is_number() || id.is_null(), "id must be a number or a string");
    message.id = serialize(id);
  }
  require(!isDeeperThan(json, maxJsonDepth),
          "the message is nested more than " + std::to_string(maxJsonDepth) + " deep");
  require(json["jsonrpc"] == "2.0", "jsonrpc must be \"2.0\"");
  require(json["method"].is_string(), "method must be a string");

  message.kind = hasId ? Message::Kind::Request : Message::Kind::Notification;
  message.method = json["method"].get<std::string>();
  message.params = json["params"].is_null() ? Json::object() : std::move(json["params"]);
}

std::string reply(std::string_view id, std::string_view member, std::string_view value) {
  std::string text = R"({"jsonrpc":"2.0","id":)";
  text.reserve(value.size() + id.size() + 2 * text.size());
  text.append(id).append(",\"").append(member).append("\":").append(value).append("}");
  return text;
}

} // namespace

Message parseMessage(std::string_view body) {
  Message message;
  try {
    readEnvelope(Json::parse(body), message);
  } catch (const RpcError &error) {
    message.error = error;
  } catch (const Json::exception &error) {
    constexpr std::size_t shownBytes = 300; // The text quotes the input.
    const std::string_view text = error.what();
    message.error.emplace(ErrorCode::ParseError,
                          "the message is not JSON: " +
                              std::string(text.substr(text.find(' ') + 1, shownBytes)));
  }
  return message;
}

std::string resultReply(std::string_view id, std::string_view result) {
  return reply(id, "result", result);
}

std::string errorReply(std::string_view id, const RpcError &error) {
  return reply(id, "error", serialize({{"code", error.code}, {"message", error.what()}}));
}

RpcError currentError() {
  try {
    throw;
  } catch (const RpcError &error) {
    return error;
  } catch (const JsonShapeError &error) {
    return {ErrorCode::InvalidParams, std::string("invalid params: ") + error.what()};
  } catch (const BadQuestion &error) {
    return {ErrorCode::InvalidParams, error.what()};
  } catch (const std::exception &error) {
    return {ErrorCode::InternalError, error.what()};
  }
}

} // namespace scevd
