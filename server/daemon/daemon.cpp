#include "server/daemon/daemon.h"

#include "protocol/endpoint.h"
#include "protocol/framing.h"
#include "server/daemon/methods.h"
#include "server/daemon/resources.h"
#include "server/remote/gate.h"
#include "server/rpc/connection.h"
#include "server/rpc/socket_listener.h"
#include "server/store/settings.h"
#include "server/workers/worker_process.h"

#include <asio/io_context.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <set>

namespace scevd {
namespace {

using Clock = std::chrono::steady_clock;

/// How long a stopping daemon waits for the replies under way.
constexpr std::chrono::seconds gracePeriod(2);
constexpr std::size_t logFileBytes = std::size_t{4} << 20;

std::unique_ptr<SocketListener> listenerFor(asio::io_context &io, const DaemonOptions &options) {
  return options.socket ? std::make_unique<SocketListener>(io.get_executor(), *options.socket)
                        : nullptr;
}

std::unique_ptr<Gate> gateFor(asio::io_context &io, const RemoteOptions &options) {
  auto gate =
      options.addresses.empty() ? nullptr : std::make_unique<Gate>(io.get_executor(), options);
  unsetenv(tokenVariable); // Workers, and the compilers that they run, must not inherit it.
  return gate;
}

/// Workers must not inherit them, since each client may have its own.
std::map<std::string, std::string> takeIncludePaths() {
  auto paths = includePathsOfEnvironment();
  for (const auto &[name, value] : paths)
    unsetenv(name.c_str());
  return paths;
}

/// The process as a whole: its listeners, its connections, and when it ends.
class Daemon {
public:
  Daemon(asio::io_context &io, const DaemonOptions &options)
      : io(io), options(options), gate(gateFor(io, options.remote)),
        listener(listenerFor(io, options)),
        workers(io.get_executor(), programDirectory() / "scevd-worker",
                options.workers > 0 ? options.workers : usableCores(), options.limits) {}

  int run() {
    spdlog::info("{} started with {} workers on {}", versionLine(), workers.size(),
                 options.socket.value_or(options.stdio ? "stdio" : "TCP"));
    signals.async_wait([this](asio::error_code, int) { stop(); });
    if (options.stdio)
      spawn(io.get_executor(), serveStdio());
    if (listener) {
      spawn(io.get_executor(), acceptAll());
      spawn(io.get_executor(), listener->keepSocket());
    }
    if (gate)
      gate->open({router, services, std::bind_front(&Daemon::admitRemote, this),
                  std::bind_front(&Daemon::serve, this)},
                 room.strangers);
    watchForIdleness();
    runUntilStopped();

    for (const auto &connection : connections)
      connection->close();
    workers.stop();
    spdlog::info("stopped");
    return exitStatus;
  }

private:
  void runUntilStopped() {
    while (!io.stopped()) {
      try {
        io.run();
      } catch (const std::bad_alloc &) {
        spdlog::error("out of memory");
      }
    }
  }

  Task<> serveStdio() {
    const auto connection = admit(stdioTransport(io.get_executor()));
    co_await serve(connection);
    exitStatus = connection->session().exitStatus;
    stop();
  }

  Task<> acceptAll() {
    while (auto transport = co_await listener->accept()) {
      if (connections.size() < room.connections)
        spawn(io.get_executor(), serve(admit(std::move(transport))));
      else
        co_await refuse(std::move(transport));
    }
  }

  [[nodiscard]] RpcError noRoom() const {
    const std::string cause =
        fmt::format("the daemon is at its limit of {} connections", room.connections);
    spdlog::warn("refusing a client: {}", cause);
    return {ErrorCode::RequestFailed, cause};
  }

  /// A new socket has room for these few bytes, so this never waits for the client.
  Task<> refuse(std::shared_ptr<Transport> transport) const {
    const std::string frame = encodeFrame(errorReply("null", noRoom()));
    co_await transport->write(frame);
  }

  std::shared_ptr<Connection> admit(std::shared_ptr<Transport> transport) {
    return *connections
                .insert(std::make_shared<Connection>(io.get_executor(), std::move(transport),
                                                     router, services))
                .first;
  }

  void admitRemote(std::shared_ptr<Connection> connection) {
    if (connections.size() >= room.connections)
      throw noRoom();
    connections.insert(std::move(connection));
  }

  Task<> serve(std::shared_ptr<Connection> connection) {
    co_await connection->serve();
    if (connections.erase(connection) == 0)
      co_return; // A stranger does not keep the daemon from being idle.
    if (stopping && connections.empty())
      io.stop();
    watchForIdleness();
  }

  void watchForIdleness() {
    if (options.idleTimeout <= 0 || !connections.empty())
      return;
    const std::chrono::duration<double> timeout(options.idleTimeout);
    idleTimer.expires_after(std::chrono::duration_cast<Clock::duration>(timeout));
    idleTimer.async_wait([this](asio::error_code restarted) {
      if (!restarted && connections.empty())
        stop();
    });
  }

  void stop() {
    if (std::exchange(stopping, true))
      return;
    if (listener)
      listener->close();
    if (gate)
      gate->close();
    for (const auto &connection : connections)
      connection->finish();
    graceTimer.expires_after(connections.empty() ? Clock::duration() : gracePeriod);
    graceTimer.async_wait([this](asio::error_code) { io.stop(); });
  }

  [[nodiscard]] Stats stats() const {
    std::size_t documents = files.size();
    for (const auto &connection : connections)
      documents += connection->session().documents.size();
    const auto uptime = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - started);
    Stats result{.hits = units.counters.hits,
                 .misses = units.counters.misses,
                 .invalidations = units.counters.invalidations,
                 .units = units.counters.units,
                 .optimised = units.counters.optimised,
                 .documents = documents,
                 .connections = connections.size(),
                 .pid = getpid(),
                 .uptimeSeconds = static_cast<std::uint64_t>(uptime.count()),
                 .socket = options.socket,
                 .workers = workers.stats()};
    result.memoryBytes = residentBytes(getpid());
    for (const WorkerStats &worker : result.workers)
      result.memoryBytes += worker.memoryBytes;
    result.restarts = workers.restarts();
    result.evictions = units.evictions();
    result.cacheBytes = units.bytes();
    result.cacheLimitBytes = options.limits.cacheMemoryBytes;
    if (store) {
      result.diskCache = store->file.parent_path();
      result.diskCacheLimitBytes = store->mostBytes;
      for (const char *ending : {"", "-wal"})
        if (const auto stamp = FileStamp::of(store->file.string() + ending))
          result.diskCacheBytes += stamp->size;
    }
    result.logFile = options.logFile;
    if (gate)
      result.listening = gate->addresses();
    return result;
  }

  asio::io_context &io;
  const DaemonOptions &options;
  std::optional<StoreSettings> store = storeSettings();
  std::map<std::string, std::string> includePaths = takeIncludePaths();
  asio::signal_set signals{io, SIGINT, SIGTERM, SIGHUP};
  std::unique_ptr<Gate> gate;
  std::unique_ptr<SocketListener> listener;
  WorkerPool workers;
  UnitCache units{workers};
  DiskDocuments files{units, workers};
  Services services{workers,
                    units,
                    files,
                    options.allowedCompilers,
                    includePaths,
                    {"scevd", SCEVD_VERSION, SCEVD_LLVM_VERSION, buildId(programDirectory())},
                    [this] { return stats(); },
                    [this] { stop(); }};
  Room room = makeRoom(workers.size(), options.remote.addresses.size());
  Router router = makeRouter();
  std::set<std::shared_ptr<Connection>> connections;
  asio::steady_timer idleTimer{io};
  asio::steady_timer graceTimer{io};
  Clock::time_point started = Clock::now();
  bool stopping = false;
  int exitStatus = 0;
};

/// spdlog's own default is standard output, which may be the protocol stream.
void startLogging(const std::optional<std::string> &file) {
  spdlog::set_default_logger(file ? spdlog::rotating_logger_mt("scevd", *file, logFileBytes, 1)
                                  : spdlog::stderr_logger_mt("scevd"));
  spdlog::set_pattern("%Y-%m-%d %T.%e scevd[%P] %l: %v"); // Daemons may share a file.
  spdlog::flush_on(spdlog::level::info);
}

} // namespace

std::string versionLine() { return "scevd " SCEVD_VERSION " (LLVM " SCEVD_LLVM_VERSION ")"; }

void runDaemon(DaemonOptions options) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN); // The log may pass `ulimit -f`.
  try {
    if (options.logFile)
      options.logFile = std::filesystem::absolute(*options.logFile);
    startLogging(options.logFile);
    if (!options.stdio && !options.socket && options.remote.addresses.empty())
      options.socket = defaultSocketPath();
    asio::io_context io(1);
    Daemon daemon(io, options);
    // Suspended coroutines and offloaded work still refer to the daemon, so it is not destroyed.
    std::_Exit(daemon.run());
  } catch (const std::exception &error) {
    fmt::print(stderr, "scevd: {}\n", error.what());
    std::_Exit(dynamic_cast<const SocketTaken *>(&error) != nullptr ? socketTakenStatus : 2);
  }
}

} // namespace scevd
