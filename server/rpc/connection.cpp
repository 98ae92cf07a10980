#include "server/rpc/connection.h"

#include "protocol/framing.h"

#include <spdlog/spdlog.h>

namespace scevd {
namespace {

constexpr std::size_t readBytes = std::size_t{64} << 10;
/// A longer message is parsed off the Asio thread.
constexpr std::size_t largeMessageBytes = std::size_t{256} << 10;

/// LSP's lifecycle: `initialize` comes first and once, and no request follows `shutdown`.
void checkPhase(Session::Phase phase, const std::string &method) {
  if (phase == Session::Phase::New && method != "initialize")
    throw RpcError(ErrorCode::ServerNotInitialized, "send 'initialize' before '" + method + "'");
  if (phase == Session::Phase::Running && method == "initialize")
    throw RpcError(ErrorCode::InvalidRequest, "'initialize' may be sent only once");
  if (phase == Session::Phase::ShutDown)
    throw RpcError(ErrorCode::InvalidRequest, "only 'exit' may follow 'shutdown'");
}

} // namespace

Connection::Connection(const Executor &executor, std::shared_ptr<Transport> transport,
                       const Router &router, Services &services)
    : executor(executor), transport(std::move(transport)),
      output(std::make_shared<WriteQueue>(executor, this->transport)), router(router),
      state{services} {}

Task<> Connection::serve() {
  spawn(executor, readMessages(shared_from_this()));
  while (!finished || unanswered > 0)
    co_await changed.wait();
  co_await output->flush();
  close();
}

void Connection::finish() {
  finished = true;
  changed.notify();
}

Task<> Connection::readMessages(std::shared_ptr<Connection> self) {
  FrameDecoder decoder;
  std::vector<char> buffer(readBytes);
  while (!self->finished) {
    try {
      if (std::optional<std::string> body = decoder.next()) {
        co_await self->receive(std::move(*body));
        continue;
      }
      const std::size_t size = co_await self->transport->read(buffer);
      decoder.feed(std::string_view(buffer.data(), size));
      if (size == 0)
        self->finish();
    } catch (const FramingError &error) {
      self->send(errorReply("null", RpcError(ErrorCode::ParseError, error.what())));
    } catch (const std::exception &error) {
      spdlog::error("closing a connection: {}", error.what());
      self->finish();
    }
  }
}

Task<> Connection::receive(std::string body) {
  Message message;
  const std::function<void()> parse = [&] { message = parseMessage(std::exchange(body, {})); };
  if (body.size() < largeMessageBytes)
    parse();
  else
    co_await offload(parse);

  if (message.error)
    send(errorReply(message.id, *message.error));
  else if (message.kind == Message::Kind::Request)
    startRequest(message);
  else if (message.kind == Message::Kind::Notification)
    co_await notify(std::move(message));
}

void Connection::startRequest(const Message &message) {
  try {
    checkPhase(state.phase, message.method);
    const Router::Request *handler = router.findRequest(message.method);
    if (handler == nullptr)
      throw RpcError(ErrorCode::MethodNotFound, "unknown method '" + message.method + "'");
    spawn(executor, reply(message.id, (*handler)(state, message.params)));
    ++unanswered;
  } catch (const std::exception &) {
    send(errorReply(message.id, currentError()));
  }
}

Task<> Connection::reply(std::string id, Task<RawJson> result) {
  try {
    const RawJson json = co_await std::move(result);
    send(resultReply(id, json.text));
  } catch (const std::exception &) {
    send(errorReply(id, currentError()));
  }
  if (--unanswered == 0 && finished)
    changed.notify();
}

Task<> Connection::notify(Message message) {
  if (message.method == "exit") {
    state.exitStatus = state.phase == Session::Phase::ShutDown ? 0 : 1;
    finish();
  }
  const Router::Notification *handler = router.findNotification(message.method);
  if (handler == nullptr || state.phase != Session::Phase::Running)
    co_return;
  try {
    co_await (*handler)(state, message.params);
  } catch (const std::exception &) {
    spdlog::warn("ignoring {}: {}", message.method, currentError().what());
  }
}

void Connection::send(std::string_view body) { output->push(encodeFrame(body)); }

} // namespace scevd
