#include "server/remote/tcp_listener.h"

#include "server/rpc/streams.h"

#include <asio/ip/tcp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/redirect_error.hpp>
#include <asio/ssl.hpp>
#include <asio/use_awaitable.hpp>
#include <spdlog/spdlog.h>

#include <netinet/tcp.h>
#include <unistd.h>

#include <charconv>

namespace scevd {
namespace {

using Tcp = asio::ip::tcp;
using TlsContext = asio::ssl::context;

class TlsTransport : public Transport {
public:
  TlsTransport(Tcp::socket socket, TlsContext &context, std::string peer)
      : stream(std::move(socket), context), peer(std::move(peer)) {}

  Task<std::size_t> read(std::span<char> buffer) override {
    asio::error_code ended;
    if (!std::exchange(greeted, true))
      co_await stream.async_handshake(asio::ssl::stream_base::server,
                                      asio::redirect_error(asio::use_awaitable, ended));
    if (ended) {
      spdlog::warn("the TLS handshake with {} failed: {}", peer, ended.message());
      co_return 0;
    }
    co_return co_await readSome(stream, buffer);
  }

  Task<bool> write(std::string_view bytes) override { return writeAll(stream, bytes); }
  Task<bool> awaitHangUp() override { return awaitError(stream.next_layer()); }

  /// Without TLS's goodbye, which could wait for the peer. The framing shows a message cut short.
  void close() override { stream.next_layer().close(); }

private:
  asio::ssl::stream<Tcp::socket> stream;
  std::string peer;
  bool greeted = false;
};

TlsContext tlsContext(const std::string &certificate, const std::string &key) {
  for (const std::string &file : {certificate, key})
    if (access(file.c_str(), R_OK) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot read " + file);
  TlsContext context(TlsContext::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  // OpenSSL would otherwise ask for a passphrase on the terminal.
  context.set_password_callback([](std::size_t, auto) { return std::string(); });
  asio::error_code error;
  if (context.use_certificate_chain_file(certificate, error))
    throw std::runtime_error(
        fmt::format("{} is not a usable PEM certificate: {}", certificate, error.message()));
  if (context.use_private_key_file(key, TlsContext::pem, error) ||
      SSL_CTX_check_private_key(context.native_handle()) != 1)
    throw std::runtime_error(
        fmt::format("{} is not the unencrypted PEM key of the certificate {}", key, certificate));
  return context;
}

Tcp::endpoint endpointOf(const Executor &executor, const std::string &address) {
  const std::size_t colon = address.rfind(':');
  std::string host = colon == std::string::npos ? "127.0.0.1" : address.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed)
    host = host.substr(1, host.size() - 2);
  const std::string_view digits = std::string_view(address).substr(colon + 1);
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (error != std::errc{} || end != digits.end() || host.empty() ||
      (!bracketed && host.find(':') != std::string::npos))
    throw std::runtime_error("expected PORT, HOST:PORT or [IPV6]:PORT, with a port up to 65535");
  const auto found = Tcp::resolver(executor).resolve(host, digits, Tcp::resolver::numeric_service);
  return found.begin()->endpoint();
}

std::string textOf(const Tcp::endpoint &endpoint) {
  const std::string host = endpoint.address().to_string();
  return (endpoint.address().is_v6() ? "[" + host + "]" : host) + ":" +
         std::to_string(endpoint.port());
}

/// Replies leave at once, and a peer that vanishes is noticed within two minutes of silence.
void tune(Tcp::socket &socket) {
  const auto set = [&](int level, int option, int value) {
    setsockopt(socket.native_handle(), level, option, &value, sizeof value);
  };
  set(IPPROTO_TCP, TCP_NODELAY, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set(IPPROTO_TCP, TCP_KEEPCNT, 6);
}

} // namespace

struct TcpListener::Port {
  Tcp::acceptor acceptor;
  std::optional<TlsContext> tls;
};

TcpListener::TcpListener(const Executor &executor, const std::string &address,
                         const RemoteOptions &options)
    : port(std::make_unique<Port>(Port{Tcp::acceptor(executor)})) {
  if (options.certificate && options.key)
    port->tls = tlsContext(*options.certificate, *options.key);
  try {
    const Tcp::endpoint endpoint = endpointOf(executor, address);
    if (!endpoint.address().is_loopback() && !port->tls && !options.insecure)
      throw std::runtime_error("beyond loopback, give --tls-cert and --tls-key, or --insecure to "
                               "let the token and all text travel unencrypted");
    Tcp::acceptor &acceptor = port->acceptor;
    acceptor.open(endpoint.protocol());
    acceptor.set_option(Tcp::acceptor::reuse_address(true));
    if (endpoint.address().is_v6())
      acceptor.set_option(asio::ip::v6_only(true));
    acceptor.bind(endpoint);
    acceptor.listen();
    bound = textOf(acceptor.local_endpoint());
  } catch (const std::exception &error) {
    throw std::runtime_error("cannot listen on " + address + ": " + error.what());
  }
}

TcpListener::~TcpListener() = default;

Task<TcpListener::Arrival> TcpListener::accept() {
  Tcp::acceptor &acceptor = port->acceptor;
  Arrival arrival;
  while (acceptor.is_open() && !arrival.transport) {
    asio::error_code error;
    Tcp::endpoint peer;
    Tcp::socket socket =
        co_await acceptor.async_accept(peer, asio::redirect_error(asio::use_awaitable, error));
    if (!acceptor.is_open())
      break;
    if (error) {
      spdlog::warn("cannot accept a connection: {}", error.message());
      co_await sleepFor(std::chrono::milliseconds(100));
      continue;
    }
    tune(socket);
    arrival.address = textOf(peer);
    if (port->tls)
      arrival.transport =
          std::make_shared<TlsTransport>(std::move(socket), *port->tls, arrival.address);
    else
      arrival.transport = socketTransport(acceptor.get_executor(), socket.release());
  }
  co_return arrival;
}

void TcpListener::close() { port->acceptor.close(); }

} // namespace scevd
