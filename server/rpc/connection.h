#pragma once

#include "server/daemon/session.h"
#include "server/rpc/message.h"
#include "server/rpc/router.h"
#include "server/rpc/transport.h"

namespace scevd {

/// One client. Its messages are taken in order; its requests then run side by side, and each gets
/// exactly one reply. A client that asks faster than it reads is made to wait.
class Connection : public Peer, public std::enable_shared_from_this<Connection> {
public:
  Connection(const Executor &executor, std::shared_ptr<Transport> transport, const Router &router,
             Services &services);

  /// Call it before serve(). The first request must pass `check`, which throws RpcError. Until then
  /// messages must be small, and any fault ends the connection.
  void treatAsRemote(const Confinement &confinement, std::function<void(Message &)> check);

  /// Serves until `exit`, the end of input or finish(), and then until every reply is written.
  Task<> serve();
  /// Takes no more messages.
  void finish();
  /// Hangs up, whatever is unwritten.
  void close() { transport->close(); }

  void inBackground(std::function<Task<>(Request &)> work) override;
  void notify(const std::string &method, Json params) override;
  void request(const std::string &method, Json params, ResponseHandler handle) override;

  [[nodiscard]] const Session &session() const { return state; }

private:
  struct Call {
    Call(Connection &connection, const Message &message);

    std::string id;
    Request request;
  };
  using Calls = std::list<Call>;

  static Task<> readMessages(std::shared_ptr<Connection> self);
  static Task<> watchForHangUp(std::shared_ptr<Connection> self);
  Task<> receive(std::string body);
  bool admits(Message &message);
  void startRequest(const Message &message);
  Task<> reply(Calls::iterator call, Task<RawJson> result);
  static Task<> runInBackground(std::shared_ptr<Connection> self, Calls::iterator call,
                                Task<> work);
  Task<> takeNotification(Message message);
  void takeResponse(const Message &message);
  void cancel(const std::string &id);
  void send(std::string_view body);

  Executor executor;
  std::shared_ptr<Transport> transport;
  std::shared_ptr<WriteQueue> output;
  const Router &router;
  Session state;
  /// Set while a remote peer is not yet admitted.
  std::function<void(Message &)> admission;
  bool finished = false;
  /// Nobody reads the replies. The end of input alone does not mean that.
  bool gone = false;
  Calls unanswered;
  Calls background;
  /// Our own requests, by id.
  std::map<std::string, ResponseHandler> awaited;
  std::uint64_t lastId = 0;
  Condition changed;
};

} // namespace scevd
