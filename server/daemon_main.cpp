// scevd: the daemon's command line.

#include "protocol/queries.h"
#include "server/daemon/daemon.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace {

CLI::Option *addMemoryLimit(CLI::App &app, const std::string &name, std::size_t &bytes,
                            const std::string &help) {
  constexpr int megabyteBits = 20;
  const auto store = [&bytes](std::size_t megabytes) { bytes = megabytes << megabyteBits; };
  return app.add_option_function<std::size_t>(name, store, help)
      ->type_name("MB")
      ->default_str(std::to_string(bytes >> megabyteBits))
      ->check(CLI::Range(1, 1 << 24).description(""));
}

CLI::Option *addDeadline(CLI::App &app, const std::string &name, scevd::Seconds &deadline,
                         const std::string &help) {
  const auto store = [&deadline](double seconds) { deadline = scevd::Seconds(seconds); };
  return app.add_option_function<double>(name, store, help)
      ->type_name("SECONDS")
      ->default_str(std::to_string(static_cast<int>(deadline.count())))
      ->check(CLI::Range(scevd::minDeadlineSeconds, scevd::maxDeadlineSeconds).description(""));
}

/// These are also read from the environment, which a daemon that `scev` starts inherits.
void addLimits(CLI::App &app, scevd::PoolLimits &limits) {
  addDeadline(app, "--deadline", limits.deadline, "Time for one function")
      ->envname("SCEVD_DEADLINE");
  addDeadline(app, "--compile-deadline", limits.compileDeadline, "Time for compiling one file")
      ->envname("SCEVD_COMPILE_DEADLINE");
  addMemoryLimit(app, "--worker-memory", limits.workerMemoryBytes, "Memory for one worker")
      ->envname("SCEVD_WORKER_MEMORY");
  addMemoryLimit(app, "--cache-memory", limits.cacheMemoryBytes, "Memory for cached functions")
      ->envname("SCEVD_CACHE_MEMORY");
}

void addRemote(CLI::App &app, scevd::RemoteOptions &remote) {
  CLI::Option *listen =
      app.add_option("--listen", remote.addresses, "Listen on TCP; a bare port means loopback")
          ->type_name("HOST:PORT");
  const auto addPath = [&](const char *name, std::optional<std::string> &path, const char *help) {
    return app.add_option(name, path, help)->type_name("PATH")->needs(listen);
  };
  addPath("--token-file", remote.tokenFile,
          "The token that remote clients must send (default: $SCEVD_TOKEN)");
  CLI::Option *certificate = addPath("--tls-cert", remote.certificate, "A PEM certificate chain");
  CLI::Option *key = addPath("--tls-key", remote.key, "The certificate's PEM key");
  certificate->needs(key);
  key->needs(certificate);
  app.add_flag("--insecure", remote.insecure, "Allow TCP without TLS beyond loopback")
      ->needs(listen);
  addPath("--root", remote.root, "The folder that remote clients may read (default: none)");
}

} // namespace

int main(int argc, char **argv) {
  scevd::DaemonOptions options;
  CLI::App app("Tells how often loops run, over JSON-RPC in LSP framing.", "scevd");
  app.set_version_flag("--version", scevd::versionLine());
  app.add_flag("--stdio", options.stdio, "Serve one client on standard input and output");
  app.add_option("--socket", options.socket,
                 "Listen on this Unix socket (default: the one that scev uses)")
      ->type_name("PATH");
  app.add_option("--idle-timeout", options.idleTimeout,
                 "Leave after this long without a connection (default: never)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e9).description(""));
  app.add_option("--workers", options.workers, "Worker processes (default: one per core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  app.add_option("--log-file", options.logFile, "Log here instead of to standard error")
      ->type_name("PATH");
  app.add_option("--allow-compiler", options.allowedCompilers,
                 "Run compilers whose path matches, to learn their targets and include folders")
      ->type_name("GLOB");
  addLimits(app, options.limits);
  addRemote(app, options.remote);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  scevd::runDaemon(options);
}
