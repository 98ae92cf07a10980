#include "server/rpc/socket_listener.h"

#include <asio/redirect_error.hpp>
#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>
#include <spdlog/spdlog.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace scevd {
namespace {

using Protocol = asio::local::stream_protocol;

std::optional<ino_t> inodeOf(const std::filesystem::path &path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 ? std::optional(status.st_ino) : std::nullopt;
}

} // namespace

SocketListener::SocketListener(const Executor &executor, std::filesystem::path socket)
    : path(std::move(socket)), acceptor(executor) {
  try {
    listen();
  } catch (const SocketTaken &) {
    close();
    throw;
  } catch (const std::exception &error) {
    close();
    throw std::runtime_error("cannot listen on " + path.string() + ": " + error.what());
  }
}

void SocketListener::listen() {
  const Protocol::endpoint endpoint(path.string());
  lock();
  removeStaleSocket(endpoint);
  bind();
}

void SocketListener::bind() {
  Protocol::acceptor fresh(acceptor.get_executor());
  fresh.open();
  // On Linux, the file that bind() makes takes the socket's mode.
  if (fchmod(fresh.native_handle(), S_IRUSR | S_IWUSR) != 0)
    throw std::system_error(errno, std::generic_category());
  fresh.bind(path.string());
  inode = inodeOf(path);
  fresh.listen();
  acceptor.close();
  acceptor = std::move(fresh);
}

Task<> SocketListener::keepSocket() {
  for (; acceptor.is_open(); co_await sleepFor(std::chrono::milliseconds(500))) {
    struct stat lock{};
    if (inodeOf(path) || fstat(lockFile, &lock) != 0 || lock.st_nlink == 0)
      continue;
    try {
      bind();
      spdlog::warn("{} was deleted, and is made anew", path.string());
    } catch (const std::exception &error) {
      spdlog::warn("cannot make {} anew: {}", path.string(), error.what());
    }
  }
}

void SocketListener::lock() {
  const std::string name = path.string() + ".lock";
  lockFile = open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (lockFile >= 0 && flock(lockFile, LOCK_EX | LOCK_NB) == 0)
    return;
  if (errno == EWOULDBLOCK)
    throw SocketTaken("another daemon is already running on " + path.string());
  throw std::system_error(errno, std::generic_category(), name);
}

void SocketListener::removeStaleSocket(const Protocol::endpoint &endpoint) {
  const auto status = std::filesystem::symlink_status(path);
  if (!exists(status))
    return;
  if (!is_socket(status))
    throw std::runtime_error("it exists and is not a socket");
  // It can be alive without the lock: another program's, or one whose lock file was deleted.
  asio::error_code refused;
  if (!Protocol::socket(acceptor.get_executor()).connect(endpoint, refused))
    throw SocketTaken("another program is already listening on " + path.string());
  std::filesystem::remove(path);
}

Task<std::shared_ptr<Transport>> SocketListener::accept() {
  while (acceptor.is_open()) {
    asio::error_code error;
    auto peer = co_await acceptor.async_accept(asio::redirect_error(asio::use_awaitable, error));
    if (!acceptor.is_open())
      break;
    if (!error)
      co_return socketTransport(acceptor.get_executor(), peer.release());
    if (error == asio::error::operation_aborted) // The socket was made anew.
      continue;
    spdlog::warn("cannot accept a connection: {}", error.message());
    asio::steady_timer pause(acceptor.get_executor(), std::chrono::milliseconds(100));
    co_await pause.async_wait(asio::use_awaitable);
  }
  co_return nullptr;
}

void SocketListener::close() {
  if (inode && std::exchange(inode, std::nullopt) == inodeOf(path))
    unlink(path.c_str());
  acceptor.close();
  // The lock file stays: were it removed, two daemons could each lock one of that name.
  if (lockFile >= 0)
    ::close(std::exchange(lockFile, -1));
}

} // namespace scevd
