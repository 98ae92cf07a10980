#pragma once

#include "server/remote/confinement.h"
#include "server/remote/tcp_listener.h"
#include "server/remote/token.h"
#include "server/rpc/connection.h"

namespace scevd {

/// The way in for remote clients. A peer is a stranger here until it has sent the token, and only
/// then one of the daemon's connections.
class Gate {
public:
  /// The daemon's part.
  struct Host {
    const Router &router;
    Services &services;
    /// Counts a connection as a client. Throws RpcError if there is no room.
    std::function<void(std::shared_ptr<Connection>)> admit;
    /// Serves a connection to its end, admitted or not.
    std::function<Task<>(std::shared_ptr<Connection>)> serve;
  };

  /// Binds every address. Throws std::runtime_error if the options cannot be used.
  Gate(Executor executor, const RemoteOptions &options);

  /// Starts to accept. Beyond `room` strangers, the one that has waited longest is dropped.
  void open(const Host &daemon, std::size_t room);
  /// Stops listening, and drops the strangers.
  void close();
  [[nodiscard]] std::vector<std::string> addresses() const;

private:
  struct Stranger;

  Task<> acceptAll(TcpListener &listener, Host daemon, std::size_t room);
  void receive(TcpListener::Arrival arrival, const Host &daemon);
  void checkToken(Message &message, const std::string &address) const;
  void drop(std::uint64_t serial);

  Executor executor;
  AccessToken token;
  Confinement confinement;
  std::list<TcpListener> listeners;
  /// By order of arrival.
  std::map<std::uint64_t, std::shared_ptr<Stranger>> strangers;
  std::uint64_t arrivals = 0;
};

} // namespace scevd
