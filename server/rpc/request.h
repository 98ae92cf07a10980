#pragma once

#include "server/rpc/async.h"
#include "server/rpc/peer.h"

#include <list>
#include <memory>

namespace scevd {

/// Tells a handler that nobody wants its answer: the client cancelled it, or has gone.
class Cancellation {
public:
  /// Its callback can be called for as long as it is held.
  using Subscription = std::shared_ptr<std::function<void()>>;

  [[nodiscard]] bool requested() const { return cancelled; }
  /// Throws the RpcError that is a cancelled request's reply.
  void throwIfRequested() const;
  /// Calls `callback` once on cancellation; at once, if that has happened.
  [[nodiscard]] Subscription onCancel(std::function<void()> callback);
  void cancel();
  /// Waits on `changed` for as long as `waiting` holds. Throws when cancelled.
  Task<> waitWhile(Condition &changed, std::function<bool()> waiting);

private:
  bool cancelled = false;
  std::list<Subscription::weak_type> subscribers;
};

/// LSP's work-done progress. A job that ends soon sends nothing, and a long one a few reports a
/// second, so a handler may call this as often as it likes.
class Progress {
public:
  /// `token` is the request's `workDoneToken` as JSON text, or empty. Without one, a token is
  /// created if `mayCreateToken`, and else nothing is sent.
  Progress(Executor executor, Peer &client, std::string token, bool mayCreateToken);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  /// Announces a job of `total` steps. A later call begins another stage under the same title.
  void start(std::string title, std::size_t total);
  /// Likewise, for a stage that has no steps to count, and says `message` instead.
  void start(std::string title, std::string message);
  void advance(std::size_t steps = 1);
  /// The connection calls this before it replies.
  void end();

private:
  class Reporter;

  Executor executor;
  Peer &client;
  std::string token;
  bool mayCreateToken;
  std::shared_ptr<Reporter> reporter;
};

/// One request in flight. A handler that takes `Request &` as its third parameter may use it until
/// its task ends.
struct Request {
  Cancellation cancellation;
  Progress progress;
};

} // namespace scevd
