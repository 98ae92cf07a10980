// scevd: the daemon's command line.

#include "server/daemon/daemon.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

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
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  scevd::runDaemon(options);
}
