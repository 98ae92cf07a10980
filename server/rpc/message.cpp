#include "server/rpc/message.h"

#include "analysis/model/answer.h"
#include "protocol/limits.h"

#include <algorithm>

namespace scevd {
namespace {

/// Calls `visit(token, depth)` for each string of JSON text, and each character outside one.
/// A bracket has the depth of what surrounds it.
void scan(std::string_view text, const auto &visit) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    const char first = text[at];
    if (first == '"')
      for (++at; at < text.size() && text[at] != '"'; ++at)
        at += text[at] == '\\' ? 1 : 0;
    if ((first == ']' || first == '}') && depth > 0)
      --depth;
    visit(text.substr(start, at + 1 - start), depth);
    if (first == '[' || first == '{')
      ++depth;
  }
}

/// Which limit the text passes, if any. Parsed JSON takes many times the room of its text, and
/// copying it recurses, so this is settled before parsing.
std::optional<std::string> excessOf(std::string_view text) {
  std::size_t deepest = 0;
  std::size_t values = 0;
  scan(text, [&](std::string_view token, std::size_t depth) {
    const bool opens = token[0] == '[' || token[0] == '{';
    deepest = std::max(deepest, opens ? depth + 1 : 0);
    values += opens || token[0] == ',' ? 1 : 0;
  });
  if (deepest > maxJsonDepth)
    return "the message is nested more than " + std::to_string(maxJsonDepth) + " deep";
  if (values > maxJsonValues)
    return "the message holds more than " + std::to_string(maxJsonValues) + " JSON values";
  return std::nullopt;
}

/// The id of a message that cannot be parsed whole, from its outermost level alone.
std::string idOfUnparsed(std::string_view text) {
  std::string envelope;
  scan(text, [&](std::string_view token, std::size_t depth) {
    if (depth <= 1 && envelope.size() + token.size() <= maxHeaderBytes)
      envelope += token;
  });
  const Json json = Json::parse(envelope, nullptr, /*allow_exceptions=*/false);
  return json.contains("id") && json["id"].is_primitive() ? serialize(json["id"]) : "null";
}

/// The document that a message which cannot be parsed whole was to open or change.
std::optional<std::string> documentOfUnparsed(std::string_view text) {
  constexpr std::size_t depthOfUri = 3;
  bool setsText = false;
  std::string_view before;
  Json uri;
  scan(text, [&](std::string_view token, std::size_t depth) {
    if (!token.starts_with('"'))
      return;
    setsText |= depth == 1 && (token.ends_with("/didChange\"") || token.ends_with("/didOpen\""));
    if (std::exchange(before, token) == "\"uri\"" && depth == depthOfUri)
      uri = Json::parse(token, nullptr, /*allow_exceptions=*/false);
  });
  return setsText && uri.is_string() ? std::optional(uri.get<std::string>()) : std::nullopt;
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
    message.id = serialize(json["id"]);
    if (!json["error"].is_null())
      message.error.emplace(ErrorCode::RequestFailed, serialize(json["error"]));
    message.params = std::move(json["result"]);
    return;
  }
  const bool hasId = json.contains("id");
  if (hasId) {
    const Json &id = json["id"];
    require(id.is_string() || id.is_number() || id.is_null(), "id must be a number or a string");
    message.id = serialize(id);
  }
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
    if (const auto excess = excessOf(body)) {
      message.id = idOfUnparsed(body);
      throw RpcError(ErrorCode::InvalidRequest, *excess);
    }
    readEnvelope(Json::parse(body), message);
  } catch (const std::bad_alloc &) {
    message.id = idOfUnparsed(body);
    message.error = currentError();
  } catch (const RpcError &error) {
    message.error = error;
  } catch (const Json::exception &error) {
    constexpr std::size_t shownBytes = 300; // The text quotes the input.
    const std::string_view text = error.what();
    message.error.emplace(ErrorCode::ParseError,
                          "the message is not JSON: " +
                              std::string(text.substr(text.find(' ') + 1, shownBytes)));
    message.lostDocument = documentOfUnparsed(body);
  }
  return message;
}

std::string callMessage(const std::string &method, Json params, std::optional<std::uint64_t> id) {
  Json message{{"jsonrpc", "2.0"}, {"method", method}};
  if (!params.is_null())
    message["params"] = std::move(params);
  if (id)
    message["id"] = *id;
  return serialize(message);
}

std::string resultReply(std::string_view id, std::string_view result) {
  return reply(id, "result", result);
}

std::string errorReply(std::string_view id, const RpcError &error) {
  Json object{{"code", error.code}, {"message", error.what()}};
  if (error.isFunctionAbsent)
    object["data"] = {{"functionAbsent", true}};
  return reply(id, "error", serialize(object));
}

RpcError currentError() {
  try {
    throw;
  } catch (const RpcError &error) {
    return error;
  } catch (const JsonShapeError &error) {
    return {ErrorCode::InvalidParams, std::string("invalid params: ") + error.what()};
  } catch (const AbsentFunction &error) {
    return {ErrorCode::InvalidParams, error.what(), true};
  } catch (const BadQuestion &error) {
    return {ErrorCode::InvalidParams, error.what()};
  } catch (const std::bad_alloc &) {
    return {ErrorCode::RequestFailed, "the daemon does not have enough memory for this"};
  } catch (const std::exception &error) {
    return {ErrorCode::InternalError, error.what()};
  }
}

} // namespace scevd
