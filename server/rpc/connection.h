#pragma once

#include "server/daemon/session.h"
#include "server/rpc/message.h"
#include "server/rpc/router.h"
#include "server/rpc/transport.h"

namespace scevd {

/// One client. Its messages are taken in order; its requests then run side by side, and each gets
/// exactly one reply.
class Connection : public std::enable_shared_from_this<Connection> {
public:
  Connection(const Executor &executor, std::shared_ptr<Transport> transport, const Router &router,
             Services &services);

  /// Serves until `exit`, the end of input or finish(), and then until every reply is written.
  Task<> serve();
  /// Takes no more messages.
  void finish();
  /// Hangs up, whatever is unwritten.
  void close() { transport->close(); }

  [[nodiscard]] const Session &session() const { return state; }

private:
  static Task<> readMessages(std::shared_ptr<Connection> self);
  Task<> receive(std::string body);
  void startRequest(const Message &message);
  Task<> reply(std::string id, Task<RawJson> result);
  Task<> notify(Message message);
  void send(std::string_view body);

  Executor executor;
  std::shared_ptr<Transport> transport;
  std::shared_ptr<WriteQueue> output;
  const Router &router;
  Session state;
  bool finished = false;
  std::size_t unanswered = 0;
  Condition changed;
};

} // namespace scevd
