#pragma once

#include "protocol/json.h"
#include "server/rpc/request.h"

#include <nlohmann/json.hpp>

#include <map>

namespace scevd {

struct Session;

/// For a method that reads no params.
struct NoParams {};
inline void from_json(const Json & /*json*/, NoParams & /*params*/) {}

/// A result that is JSON text already.
struct RawJson {
  std::string text;
};

/// Binds method names to typed handlers.
///
/// A handler is called as its message is read. So what a request's handler does before it returns
/// its task sees every earlier edit and no later one. A notification's task ends before the next
/// message is read.
class Router {
public:
  using RequestHandler = std::function<Task<RawJson>(Session &, const Json &, Request &)>;
  using NotificationHandler = std::function<Task<>(Session &, Json &)>;

  /// `Result` is anything with a to_json, or RawJson, or a Task of either.
  template <class Params, class Result>
  void request(const std::string &method, Result (*handler)(Session &, Params)) {
    requests[method] = [handler](Session &session, const Json &params, Request &) {
      return encode(handler(session, params.get<Params>()));
    };
  }

  /// For a handler that can be cancelled, or reports progress. Params that it takes by reference
  /// are gone once it returns its task.
  template <class Params, class Result>
  void request(const std::string &method, Result (*handler)(Session &, Params, Request &)) {
    requests[method] = [handler](Session &session, const Json &params, Request &context) {
      return encode(handler(session, params.get<std::remove_cvref_t<Params>>(), context));
    };
  }

  template <class Params>
  void notification(const std::string &method, Task<> (*handler)(Session &, Params)) {
    notifications[method] = [handler](Session &session, Json &params) {
      return handler(session, std::exchange(params, nullptr).get<Params>());
    };
  }

  /// Null if there is no such method.
  [[nodiscard]] const RequestHandler *findRequest(const std::string &method) const {
    return find(requests, method);
  }
  [[nodiscard]] const NotificationHandler *findNotification(const std::string &method) const {
    return find(notifications, method);
  }

private:
  template <class Handler>
  static const Handler *find(const std::map<std::string, Handler> &all, const std::string &method) {
    const auto found = all.find(method);
    return found != all.end() ? &found->second : nullptr;
  }

  static Task<RawJson> encode(Task<RawJson> task) { return task; }

  template <class Result> static Task<RawJson> encode(Result result) {
    RawJson raw{serialize(result)};
    co_return raw;
  }

  template <class Result> static Task<RawJson> encode(Task<Result> task) {
    Result result = co_await std::move(task);
    co_return co_await encode(std::move(result));
  }

  std::map<std::string, RequestHandler> requests;
  std::map<std::string, NotificationHandler> notifications;
};

} // namespace scevd
