#include "clients/cli/daemon/stream.h"
#include "clients/cli/descriptor.h"

#include <array>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace scevd::cli {
namespace {

class SocketStream : public Stream {
public:
  SocketStream(Descriptor socket, std::string path)
      : socket(std::move(socket)), path(std::move(path)) {}

  void send(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t size = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (size < 0)
        return;
      bytes.remove_prefix(size);
    }
  }

  std::string_view receive(Patience patience) override {
    if (patience)
      awaitBytes(*patience);
    const ssize_t size = recv(socket.get(), buffer.data(), buffer.size(), 0);
    if (size <= 0)
      throw Disconnected();
    return {buffer.data(), static_cast<std::size_t>(size)};
  }

private:
  void awaitBytes(std::chrono::seconds patience) const {
    pollfd readable{.fd = socket.get(), .events = POLLIN};
    if (poll(&readable, 1, static_cast<int>(std::chrono::milliseconds(patience).count())) == 0)
      throw std::runtime_error("the program that listens on " + path + " gave no answer in " +
                               std::to_string(patience.count()) + " s");
  }

  Descriptor socket;
  std::string path;
  std::array<char, 1 << 16> buffer;
};

} // namespace

std::unique_ptr<Stream> connectToSocket(const std::filesystem::path &path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.native().size() >= sizeof address.sun_path)
    throw std::runtime_error("the socket's path is too long (over " +
                             std::to_string(sizeof address.sun_path - 1) +
                             " bytes): " + path.string() + "\nSet SCEVD_SOCKET to a shorter one.");
  path.native().copy(address.sun_path, sizeof address.sun_path);

  Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot make a socket");
  if (connect(socket.get(), reinterpret_cast<const sockaddr *>(&address), sizeof address) == 0)
    return std::make_unique<SocketStream>(std::move(socket), path);
  if (errno != ENOENT && errno != ECONNREFUSED)
    throwSystemError("cannot connect to " + path.string());
  return nullptr;
}

} // namespace scevd::cli
