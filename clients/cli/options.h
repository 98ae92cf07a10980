#pragma once

#include "clients/cli/audit/settings.h"
#include "clients/cli/remote/server.h"
#include "clients/cli/terminal/terminal.h"
#include "clients/cli/work/settings.h"
#include "protocol/queries.h"

namespace scevd::cli {

enum class ExitStatus : std::uint8_t { Answered = 0, Findings = 1, BadInput = 2 };

struct Options;
using Command = ExitStatus (*)(const Options &options);

/// What the user typed.
struct Options {
  Command command = nullptr;
  /// All that follows the program's name.
  std::vector<std::string> words;
  std::vector<std::string> files;
  /// The same for every file, but for `textDocument`.
  QueryParams query{.scope = Scope::File};
  AuditSettings audit;
  WorkSettings work;
  /// For `scev call`.
  std::string method;
  std::optional<std::string> params;

  ServerOptions server;
  /// Whether files and folders are the remote daemon's.
  bool remoteFiles = false;

  bool json = false;
  bool verbose = false;
  bool ranksByRuns = false;
  ColorChoice color = ColorChoice::Auto;
};

/// Gives nothing once it has answered `--help` or `--version`. Throws on bad usage.
std::optional<Options> parseCommandLine(int count, const char *const *arguments);

} // namespace scevd::cli
