#include "clients/cli/remote/tcp_stream.h"

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ssl.hpp>
#include <asio/write.hpp>

#include <array>
#include <charconv>

namespace scevd::cli {
namespace {

using asio::ip::tcp;

struct Address {
  std::string host;
  std::string port;
};

Address parseAddress(const std::string &text) {
  const std::size_t colon = text.rfind(':');
  Address address = colon == std::string::npos
                        ? Address{"127.0.0.1", text}
                        : Address{text.substr(0, colon), text.substr(colon + 1)};
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (bracketed)
    address.host = address.host.substr(1, address.host.size() - 2);
  std::uint16_t port = 0;
  const char *end = address.port.data() + address.port.size();
  if (std::from_chars(address.port.data(), end, port).ptr != end || port == 0 ||
      address.host.empty() || (!bracketed && address.host.find(':') != std::string::npos))
    throw std::runtime_error("a server is HOST:PORT or [IPV6]:PORT, not '" + text + "'");
  return address;
}

std::optional<asio::ip::address> numeric(const std::string &host) {
  std::error_code error;
  const asio::ip::address address = asio::ip::make_address(host, error);
  return error ? std::nullopt : std::optional(address);
}

bool needsTls(const ServerOptions &server, const std::string &host) {
  const bool isLoopback =
      host == "localhost" || numeric(host).value_or(asio::ip::address()).is_loopback();
  return !server.insecure && (server.tls || !server.caFile.empty() || !isLoopback);
}

asio::ssl::context trusting(const std::string &caFile) {
  asio::ssl::context context(asio::ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  context.set_verify_mode(asio::ssl::verify_peer);
  if (caFile.empty())
    context.set_default_verify_paths();
  else if (SSL_CTX_load_verify_file(context.native_handle(), caFile.c_str()) != 1)
    throw std::runtime_error("cannot read a PEM certificate from the CA file " + caFile);
  else // The file may hold the server's own certificate, whoever issued it.
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context.native_handle()),
                                X509_V_FLAG_PARTIAL_CHAIN);
  return context;
}

class TcpStream : public Stream {
public:
  explicit TcpStream(std::string name) : name(std::move(name)) {}

  void connect(const Address &address, Patience patience) {
    std::error_code error;
    const auto endpoints = tcp::resolver(io).resolve(address.host, address.port,
                                                     tcp::resolver::numeric_service, error);
    if (error)
      throw std::runtime_error("cannot find the host '" + address.host + "': " + error.message());
    error = finish(patience, [&](auto done) { asio::async_connect(socket, endpoints, done); });
    if (error == asio::error::connection_refused)
      throw std::runtime_error(name +
                               " refused the connection; is 'scevd --listen' running there?");
    if (error)
      throw std::runtime_error("cannot connect to " + name + ": " + error.message());
    socket.set_option(tcp::no_delay(true));
    watchForSilence();
  }

  void secure(asio::ssl::context context, const std::string &host, Patience patience) {
    auto &stream = tls.emplace(socket, context);
    SSL *session = stream.native_handle();
    if (SSL_set1_host(session, host.c_str()) != 1)
      throw std::runtime_error("no certificate can be for the host '" + host + "'");
    if (!numeric(host))
      SSL_set_tlsext_host_name(session, host.c_str());
    const std::error_code error = finish(
        patience, [&](auto done) { stream.async_handshake(asio::ssl::stream_base::client, done); });
    if (!error)
      return;
    const long verdict = SSL_get_verify_result(session);
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH)
      throw std::runtime_error("the certificate of " + name + " is not for the name '" + host +
                               "'");
    if (verdict != X509_V_OK)
      throw std::runtime_error("the certificate of " + name +
                               " is not trusted: " + X509_verify_cert_error_string(verdict) +
                               "\n--ca-file names the certificate or the authority to trust.");
    throw std::runtime_error(name + " did not answer in TLS: " + error.message() +
                             "\nIf that daemon has no certificate, --insecure uses plain TCP.");
  }

  void send(std::string_view bytes) override {
    std::error_code gone; // The next `receive` tells.
    if (tls)
      asio::write(*tls, asio::buffer(bytes), gone);
    else
      asio::write(socket, asio::buffer(bytes), gone);
  }

  std::string_view receive(Patience patience) override {
    std::size_t received = 0;
    const std::error_code error = finish(patience, [&](auto done) {
      const auto count = [&received, done](std::error_code outcome, std::size_t size) {
        received = size;
        done(outcome);
      };
      if (tls)
        tls->async_read_some(asio::buffer(buffer), count);
      else
        socket.async_read_some(asio::buffer(buffer), count);
    });
    if (error)
      throw Disconnected("the daemon at " + name + " went away before it answered");
    return {buffer.data(), received};
  }

private:
  /// Runs the operation that `start` begins. After a time-out the stream must not be used.
  std::error_code finish(Patience patience, const auto &start) {
    std::optional<std::error_code> outcome;
    start([&outcome](std::error_code error, const auto &...) { outcome = error; });
    io.restart();
    if (patience)
      io.run_for(*patience);
    else
      io.run();
    if (!outcome)
      throw std::runtime_error("timed out: " + name + " gave no answer in " +
                               std::to_string(patience.value_or(std::chrono::seconds()).count()) +
                               " s");
    return *outcome;
  }

  /// An answer may take any time, so only the kernel's probes can tell that a machine is gone.
  void watchForSilence() {
    constexpr int probeSeconds = 10;
    socket.set_option(tcp::socket::keep_alive(true));
    for (const int option : {TCP_KEEPIDLE, TCP_KEEPINTVL})
      setsockopt(socket.native_handle(), IPPROTO_TCP, option, &probeSeconds, sizeof probeSeconds);
  }

  std::string name;
  asio::io_context io;
  tcp::socket socket{io};
  std::optional<asio::ssl::stream<tcp::socket &>> tls;
  std::array<char, 1 << 16> buffer;
};

} // namespace

TcpLink connectOverTcp(const ServerOptions &server) {
  const Address address = parseAddress(server.address);
  auto stream = std::make_unique<TcpStream>(server.address);
  const bool isEncrypted = needsTls(server, address.host);
  stream->connect(address, server.connectTimeout);
  if (isEncrypted)
    stream->secure(trusting(server.caFile), address.host, server.connectTimeout);
  return {std::move(stream), isEncrypted};
}

} // namespace scevd::cli
