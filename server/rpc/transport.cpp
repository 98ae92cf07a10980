#include "server/rpc/transport.h"

#include "server/rpc/streams.h"

#include <asio/posix/stream_descriptor.hpp>

#include <fcntl.h>
#include <unistd.h>

namespace scevd {
namespace {

using Descriptor = asio::posix::stream_descriptor;

class DescriptorTransport : public Transport {
public:
  DescriptorTransport(const Executor &executor, int descriptor) : stream(executor, descriptor) {}

  Task<std::size_t> read(std::span<char> buffer) override { return readSome(stream, buffer); }
  Task<bool> write(std::string_view bytes) override { return writeAll(stream, bytes); }
  Task<bool> awaitHangUp() override { return awaitError(stream); }
  void close() override { stream.close(); }

private:
  Descriptor stream;
};

class StdioTransport : public Transport {
public:
  explicit StdioTransport(const Executor &executor)
      : input(executor, dup(STDIN_FILENO)), output(executor, dup(STDOUT_FILENO)) {}

  Task<std::size_t> read(std::span<char> buffer) override { return input.read(buffer); }
  Task<bool> write(std::string_view bytes) override { return output.write(bytes); }
  Task<bool> awaitHangUp() override { return output.awaitHangUp(); }

  void close() override {
    input.close();
    output.close();
    // Asio made them non-blocking, which a shell that shares them would inherit.
    fcntl(STDIN_FILENO, F_SETFL, inputFlags);
    fcntl(STDOUT_FILENO, F_SETFL, outputFlags);
  }

private:
  int inputFlags = fcntl(STDIN_FILENO, F_GETFL);
  int outputFlags = fcntl(STDOUT_FILENO, F_GETFL);
  DescriptorTransport input;
  DescriptorTransport output;
};

} // namespace

std::shared_ptr<Transport> stdioTransport(const Executor &executor) {
  return std::make_shared<StdioTransport>(executor);
}

std::shared_ptr<Transport> socketTransport(const Executor &executor, int socket) {
  return std::make_shared<DescriptorTransport>(executor, socket);
}

void WriteQueue::push(std::string bytes) {
  queue.push_back(std::move(bytes));
  unwritten += queue.back().size();
  if (queue.size() == 1)
    spawn(executor, drain(shared_from_this()));
}

Task<> WriteQueue::flush() {
  while (!queue.empty())
    co_await emptied.wait();
}

Task<> WriteQueue::drain(std::shared_ptr<WriteQueue> self) {
  while (!self->queue.empty()) {
    const bool written = co_await self->transport->write(self->queue.front());
    self->unwritten -= written ? self->queue.front().size() : self->unwritten;
    self->queue.erase(self->queue.begin(), written ? self->queue.begin() + 1 : self->queue.end());
  }
  self->emptied.notify();
}

} // namespace scevd
