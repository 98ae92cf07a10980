#pragma once

// JSON-RPC 2.0's envelopes.

#include "protocol/json.h"
#include "protocol/rpc_error.h"

#include <nlohmann/json.hpp>

#include <optional>

namespace scevd {

struct Message {
  enum class Kind : std::uint8_t { Request, Notification, Response, Invalid };

  Kind kind = Kind::Invalid;
  /// As JSON text. It is `null` for an invalid message whose id cannot be told.
  std::string id = "null";
  std::string method;
  /// An empty object if there are none. For a response, its result.
  Json params;
  /// What is wrong with an invalid message, or that a response is an error.
  std::optional<RpcError> error;
  /// The URI of the document, if an invalid message was to open or change one.
  std::optional<std::string> lostDocument;
};

Message parseMessage(std::string_view body);

/// A request, or without an id a notification.
std::string callMessage(const std::string &method, Json params, std::optional<std::uint64_t> id);
std::string resultReply(std::string_view id, std::string_view result);
std::string errorReply(std::string_view id, const RpcError &error);

/// The exception being handled, as an error to send.
RpcError currentError();

} // namespace scevd
