#include "server/rpc/request.h"

#include "protocol/rpc_error.h"

#include <asio/steady_timer.hpp>
#include <nlohmann/json.hpp>

namespace scevd {
namespace {

constexpr std::chrono::milliseconds quietPeriod(200);
constexpr std::chrono::milliseconds reportInterval(100);

} // namespace

void Cancellation::throwIfRequested() const {
  if (cancelled)
    throw RpcError(ErrorCode::RequestCancelled, "the request was cancelled");
}

Cancellation::Subscription Cancellation::onCancel(std::function<void()> callback) {
  if (cancelled) {
    callback();
    return nullptr;
  }
  subscribers.remove_if([](const auto &subscriber) { return subscriber.expired(); });
  auto subscription = std::make_shared<std::function<void()>>(std::move(callback));
  subscribers.emplace_back(subscription);
  return subscription;
}

void Cancellation::cancel() {
  cancelled = true;
  for (const auto &subscriber : std::exchange(subscribers, {}))
    if (const Subscription callback = subscriber.lock())
      (*callback)();
}

Task<> Cancellation::waitWhile(Condition &changed, std::function<bool()> waiting) {
  const auto subscription = onCancel([&changed] { changed.notify(); });
  while (waiting()) {
    throwIfRequested();
    co_await changed.wait();
  }
}

/// Sends the notifications. It falls silent with its Progress, but for ending a token that
/// the client accepts late.
class Progress::Reporter : public std::enable_shared_from_this<Reporter> {
public:
  Reporter(const Executor &executor, Peer &client, const std::string &token, std::string title)
      : client(client), timer(executor), token(token.empty() ? Json() : Json::parse(token)),
        title(std::move(title)) {}

  void start() { after(quietPeriod, token.is_null() ? &Reporter::createToken : &Reporter::report); }

  void end() {
    hasEnded = true;
    timer.cancel();
    if (shown)
      send({{"kind", "end"}});
  }

  std::size_t done = 0;
  std::size_t total = 0;
  /// Stands in for the count, unless it is empty.
  std::string message;

private:
  void after(std::chrono::milliseconds delay, void (Reporter::*step)()) {
    timer.expires_after(delay);
    timer.async_wait([weak = weak_from_this(), step](asio::error_code) {
      if (const auto self = weak.lock(); self && !self->hasEnded)
        std::invoke(step, *self);
    });
  }

  void createToken() {
    static std::uint64_t created = 0;
    token = "scevd/" + std::to_string(++created);
    client.request("window/workDoneProgress/create", {{"token", token}},
                   [self = shared_from_this()](const Json *accepted) {
                     if (accepted != nullptr)
                       self->report();
                     // The client holds a token until it is ended.
                     if (accepted != nullptr && self->hasEnded)
                       self->end();
                   });
  }

  void report() {
    const std::string now =
        message.empty() ? std::to_string(done) + "/" + std::to_string(total) : message;
    if (shown != now) {
      // LSP wants a percentage that never falls.
      percentage = std::max(percentage, total > 0 ? 100 * std::min(done, total) / total : 0);
      Json value{
          {"kind", shown ? "report" : "begin"}, {"message", now}, {"percentage", percentage}};
      if (!shown)
        value["title"] = title;
      shown = now;
      send(std::move(value));
    }
    after(reportInterval, &Reporter::report);
  }

  void send(Json value) {
    client.notify("$/progress", {{"token", token}, {"value", std::move(value)}});
  }

  Peer &client;
  asio::steady_timer timer;
  Json token;
  std::string title;
  /// The last message that was sent.
  std::optional<std::string> shown;
  std::size_t percentage = 0;
  bool hasEnded = false;
};

Progress::Progress(Executor executor, Peer &client, std::string token, bool mayCreateToken)
    : executor(std::move(executor)), client(client), token(std::move(token)),
      mayCreateToken(mayCreateToken) {}

Progress::~Progress() = default;

void Progress::start(std::string title, std::size_t total) {
  if (token.empty() && !mayCreateToken)
    return;
  if (!reporter) {
    reporter = std::make_shared<Reporter>(executor, client, token, std::move(title));
    reporter->start();
  }
  reporter->done = 0;
  reporter->total = total;
  reporter->message.clear();
}

void Progress::start(std::string title, std::string message) {
  start(std::move(title), 0);
  if (reporter)
    reporter->message = std::move(message);
}

void Progress::advance(std::size_t steps) {
  if (reporter)
    reporter->done += steps;
}

void Progress::end() {
  if (reporter)
    std::exchange(reporter, nullptr)->end();
}

} // namespace scevd
