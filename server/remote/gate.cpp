#include "server/remote/gate.h"

#include "protocol/limits.h"

#include <asio/steady_timer.hpp>
#include <spdlog/spdlog.h>

namespace scevd {

struct Gate::Stranger {
  /// Expired if it has left by itself.
  std::weak_ptr<Connection> connection;
  asio::steady_timer patience;
};

Gate::Gate(Executor executor, const RemoteOptions &options)
    : executor(std::move(executor)), token(options.tokenFile), confinement(options.root) {
  for (const std::string &address : options.addresses)
    listeners.emplace_back(this->executor, address, options);
  if (options.key && confinement.allows(std::filesystem::canonical(*options.key)))
    spdlog::warn("remote clients can read the TLS key, since it lies under the root");
}

void Gate::open(const Host &daemon, std::size_t room) {
  for (TcpListener &listener : listeners) {
    spdlog::info("listening on {}", listener.address());
    spawn(executor, acceptAll(listener, daemon, room));
  }
}

void Gate::close() {
  for (TcpListener &listener : listeners)
    listener.close();
  while (!strangers.empty())
    drop(strangers.begin()->first);
}

std::vector<std::string> Gate::addresses() const {
  std::vector<std::string> all;
  all.reserve(listeners.size());
  for (const TcpListener &listener : listeners)
    all.push_back(listener.address());
  return all;
}

Task<> Gate::acceptAll(TcpListener &listener, Host daemon, std::size_t room) {
  while (true) {
    TcpListener::Arrival arrival = co_await listener.accept();
    if (!arrival.transport)
      break;
    std::erase_if(strangers, [](const auto &entry) { return entry.second->connection.expired(); });
    if (strangers.size() >= room)
      drop(strangers.begin()->first);
    receive(std::move(arrival), daemon);
  }
}

void Gate::receive(TcpListener::Arrival arrival, const Host &daemon) {
  const std::uint64_t serial = ++arrivals;
  const auto connection = std::make_shared<Connection>(executor, std::move(arrival.transport),
                                                       daemon.router, daemon.services);
  connection->treatAsRemote(confinement, [this, serial, &daemon, &self = *connection,
                                          address = std::move(arrival.address)](Message &first) {
    checkToken(first, address);
    daemon.admit(self.shared_from_this());
    strangers.erase(serial);
  });
  const auto stranger = std::make_shared<Stranger>(
      Stranger{connection, asio::steady_timer(executor, std::chrono::seconds(maxStrangerSeconds))});
  stranger->patience.async_wait([this, serial](asio::error_code) { drop(serial); });
  strangers.emplace(serial, stranger);
  spawn(executor, daemon.serve(connection));
}

/// Takes the token out of the message, so that no later error can quote it.
void Gate::checkToken(Message &message, const std::string &address) const {
  const Json::json_pointer place("/initializationOptions/token");
  const bool given = message.method == "initialize" && message.params.contains(place) &&
                     message.params[place].is_string();
  if (given && token.matches(std::exchange(message.params[place], nullptr).get<std::string>()))
    return;
  spdlog::warn("refusing {}: {}", address, given ? "wrong token" : "no token");
  throw RpcError(ErrorCode::BadToken,
                 given ? "the token is wrong"
                       : "a token is needed: send 'initialize' with initializationOptions.token");
}

void Gate::drop(std::uint64_t serial) {
  const auto entry = strangers.extract(serial);
  if (const auto connection = entry ? entry.mapped()->connection.lock() : nullptr) {
    connection->finish();
    connection->close();
  }
}

} // namespace scevd
