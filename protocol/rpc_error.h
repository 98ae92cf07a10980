#pragma once

#include <stdexcept>
#include <string>

namespace scevd {

/// The error codes of JSON-RPC and of LSP, and two for remote clients.
enum class ErrorCode : int {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  BadToken = -32010,
  Forbidden = -32011,
  RequestCancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803,
};

/// Thrown by a handler, and sent as the request's reply.
class RpcError : public std::runtime_error {
public:
  RpcError(ErrorCode code, const std::string &message, bool isFunctionAbsent = false)
      : std::runtime_error(message), code(code), isFunctionAbsent(isFunctionAbsent) {}

  ErrorCode code;
  /// Sent as `data.functionAbsent`.
  bool isFunctionAbsent;
};

} // namespace scevd
