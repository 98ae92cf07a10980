#pragma once

#include "server/rpc/async.h"

#include <deque>
#include <memory>
#include <span>
#include <string>

namespace scevd {

/// A stream of bytes in both directions.
class Transport {
public:
  virtual ~Transport() = default;

  /// 0 once the stream has ended, for any reason.
  virtual Task<std::size_t> read(std::span<char> buffer) = 0;
  /// False if the peer is gone.
  virtual Task<bool> write(std::string_view bytes) = 0;
  /// True once nobody can read what is written. False after close(), or if that cannot be told.
  virtual Task<bool> awaitHangUp() = 0;
  /// Ends any read or write in progress.
  virtual void close() = 0;
};

/// Over standard input and output: pipes, sockets, terminals or files.
std::shared_ptr<Transport> stdioTransport(const Executor &executor);

/// Over a connected socket, which it takes.
std::shared_ptr<Transport> socketTransport(const Executor &executor, int socket);

/// Writes messages whole and in order, without making the sender wait.
class WriteQueue : public std::enable_shared_from_this<WriteQueue> {
public:
  WriteQueue(Executor executor, std::shared_ptr<Transport> transport)
      : executor(std::move(executor)), transport(std::move(transport)) {}

  void push(std::string bytes);
  /// Resumes when all is written, or cannot be.
  Task<> flush();
  [[nodiscard]] std::size_t unwrittenBytes() const { return unwritten; }

private:
  static Task<> drain(std::shared_ptr<WriteQueue> self);

  Executor executor;
  std::shared_ptr<Transport> transport;
  std::deque<std::string> queue;
  std::size_t unwritten = 0;
  Condition emptied;
};

} // namespace scevd
