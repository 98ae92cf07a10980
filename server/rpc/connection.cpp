#include "server/rpc/connection.h"

#include "protocol/framing.h"
#include "server/documents/sync.h"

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

/// A member that is an id or a token, as JSON text; empty if there is none.
std::string tokenIn(const Json &params, const char *member) {
  const auto found = params.find(member);
  return found != params.end() && (found->is_string() || found->is_number()) ? serialize(*found)
                                                                             : "";
}

} // namespace

Connection::Call::Call(Connection &connection, const Message &message)
    : id(message.id),
      request{{},
              {connection.executor, connection, tokenIn(message.params, "workDoneToken"),
               connection.state.showsProgress}} {}

Connection::Connection(const Executor &executor, std::shared_ptr<Transport> transport,
                       const Router &router, Services &services)
    : executor(executor), transport(std::move(transport)),
      output(std::make_shared<WriteQueue>(executor, this->transport)), router(router),
      state{services, *this} {}

void Connection::treatAsRemote(const Confinement &confinement,
                               std::function<void(Message &)> check) {
  state.confinement = &confinement;
  admission = std::move(check);
}

Task<> Connection::serve() {
  spawn(executor, readMessages(shared_from_this()));
  spawn(executor, watchForHangUp(shared_from_this()));
  while (!finished || !unanswered.empty())
    co_await changed.wait();
  for (Call &call : background)
    call.request.cancellation.cancel();
  co_await output->flush();
  close();
}

void Connection::finish() {
  finished = true;
  changed.notify();
}

void Connection::notify(const std::string &method, Json params) {
  send(callMessage(method, std::move(params), std::nullopt));
}

void Connection::request(const std::string &method, Json params, ResponseHandler handle) {
  send(callMessage(method, std::move(params), ++lastId));
  if (handle)
    awaited[std::to_string(lastId)] = std::move(handle);
}

/// What the client sent before it left is still read, since that may be `exit` or `scev/stop`.
Task<> Connection::watchForHangUp(std::shared_ptr<Connection> self) {
  self->gone = co_await self->transport->awaitHangUp();
  if (self->gone)
    for (Call &call : self->unanswered)
      call.request.cancellation.cancel();
}

Task<> Connection::readMessages(std::shared_ptr<Connection> self) {
  FrameDecoder decoder;
  std::vector<char> buffer(readBytes);
  while (!self->finished) {
    try {
      if (self->unanswered.size() >= maxRequestsInFlight) {
        co_await self->changed.wait();
        continue;
      }
      if (self->output->unwrittenBytes() > pausingUnreadBytes) {
        co_await self->output->flush();
        continue;
      }
      const std::size_t maxBytes = self->admission ? maxStrangerMessageBytes : maxMessageBytes;
      if (std::optional<std::string> body = decoder.next(maxBytes)) {
        co_await self->receive(std::move(*body));
        continue;
      }
      const std::size_t size = co_await self->transport->read(buffer);
      decoder.feed(std::string_view(buffer.data(), size));
      if (size == 0)
        self->finish();
    } catch (const FramingError &error) {
      self->send(errorReply("null", RpcError(ErrorCode::ParseError, error.what())));
      if (self->admission)
        self->finish();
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

  if (admission && !admits(message))
    co_return;
  if (message.lostDocument && message.error)
    loseDocument(state, *message.lostDocument, message.error->what());
  if (message.kind == Message::Kind::Response)
    takeResponse(message);
  else if (message.error)
    send(errorReply(message.id, *message.error));
  else if (message.kind == Message::Kind::Request)
    startRequest(message);
  else
    co_await takeNotification(std::move(message));
}

/// An invalid message is refused like any other, since its own error may quote a token.
bool Connection::admits(Message &message) {
  if (message.kind == Message::Kind::Notification)
    return false;
  try {
    admission(message);
    admission = nullptr;
  } catch (const RpcError &error) {
    send(errorReply(message.id, error));
    finish();
  }
  return !admission;
}

void Connection::startRequest(const Message &message) {
  const auto call = unanswered.emplace(unanswered.end(), *this, message);
  if (gone)
    call->request.cancellation.cancel();
  try {
    checkPhase(state.phase, message.method);
    const Router::RequestHandler *handler = router.findRequest(message.method);
    if (handler == nullptr)
      throw RpcError(ErrorCode::MethodNotFound, "unknown method '" + message.method + "'");
    spawn(executor, reply(call, (*handler)(state, message.params, call->request)));
  } catch (const std::exception &) {
    unanswered.erase(call);
    send(errorReply(message.id, currentError()));
  }
}

Task<> Connection::reply(Calls::iterator call, Task<RawJson> result) {
  try {
    const RawJson json = co_await std::move(result);
    if (output->unwrittenBytes() > maxUnreadBytes)
      throw RpcError(ErrorCode::RequestFailed, "over " + std::to_string(maxUnreadBytes) +
                                                   " bytes of earlier replies are still unread");
    call->request.progress.end();
    send(resultReply(call->id, json.text));
  } catch (const std::exception &) {
    call->request.progress.end();
    send(errorReply(call->id, currentError()));
  }
  unanswered.erase(call);
  if (finished || unanswered.size() + 1 == maxRequestsInFlight)
    changed.notify();
}

void Connection::inBackground(std::function<Task<>(Request &)> work) {
  const auto call = background.emplace(background.end(), *this, Message());
  if (finished)
    call->request.cancellation.cancel();
  spawn(executor, runInBackground(shared_from_this(), call, work(call->request)));
}

Task<> Connection::runInBackground(std::shared_ptr<Connection> self, Calls::iterator call,
                                   Task<> work) {
  try {
    co_await std::move(work);
  } catch (const std::exception &error) {
    spdlog::warn("background work failed: {}", error.what());
  }
  call->request.progress.end();
  self->background.erase(call);
}

void Connection::takeResponse(const Message &message) {
  if (const auto entry = awaited.extract(message.id))
    entry.mapped()(message.error ? nullptr : &message.params);
}

void Connection::cancel(const std::string &id) {
  for (Call &call : unanswered)
    if (call.id == id)
      call.request.cancellation.cancel();
}

Task<> Connection::takeNotification(Message message) {
  if (message.method == "$/cancelRequest")
    cancel(tokenIn(message.params, "id"));
  if (message.method == "exit") {
    state.exitStatus = state.phase == Session::Phase::ShutDown ? 0 : 1;
    finish();
  }
  const Router::NotificationHandler *handler = router.findNotification(message.method);
  if (handler == nullptr || state.phase != Session::Phase::Running)
    co_return;
  try {
    co_await (*handler)(state, message.params);
  } catch (const std::exception &) {
    spdlog::warn("ignoring {}: {}", message.method, currentError().what());
  }
}

void Connection::send(std::string_view body) {
  if (!gone)
    output->push(encodeFrame(body));
}

} // namespace scevd
