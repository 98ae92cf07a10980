#pragma once

#include "server/rpc/transport.h"

#include <asio/local/stream_protocol.hpp>

#include <filesystem>

namespace scevd {

/// Another daemon has the socket.
class SocketTaken : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A Unix socket that only this user can open.
///
/// A path belongs to whoever holds a lock on `PATH.lock`. The kernel lets go of it when its holder
/// dies, so of two daemons exactly one wins, and a socket that it finds there is stale.
class SocketListener {
public:
  /// Throws SocketTaken, or std::runtime_error with the cause.
  SocketListener(const Executor &executor, std::filesystem::path socket);
  SocketListener(const SocketListener &) = delete;
  SocketListener &operator=(const SocketListener &) = delete;
  ~SocketListener() { close(); }

  /// Null after close().
  Task<std::shared_ptr<Transport>> accept();
  /// Makes the socket anew whenever it is deleted, until close(). The lock keeps other daemons out,
  /// so no client could be served otherwise.
  Task<> keepSocket();
  /// Removes the socket, and leaves the path free for another daemon.
  void close();

private:
  void lock();
  void removeStaleSocket(const asio::local::stream_protocol::endpoint &endpoint);
  void listen();
  void bind();

  std::filesystem::path path;
  asio::local::stream_protocol::acceptor acceptor;
  int lockFile = -1;
  /// Of the socket file, once it is ours.
  std::optional<ino_t> inode;
};

} // namespace scevd
