#include "clients/cli/options.h"

#include "clients/cli/commands/commands.h"
#include "clients/cli/terminal/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace scevd::cli {
namespace {

/// Takes one value of an option. Throws std::invalid_argument, saying what it expected.
using Reader = std::function<void(const std::string &)>;

CLI::Option *addOption(CLI::App &command, const std::string &name, const std::string &valueName,
                       const std::string &help, const Reader &read) {
  const auto readAll = [name, read](const CLI::results_t &values) {
    for (const std::string &value : values) {
      try {
        read(value);
      } catch (const std::invalid_argument &expected) {
        throw CLI::ValidationError(name + " takes " + expected.what() + ", not '" + value + "'");
      }
    }
    return true;
  };
  return command.add_option(name, CLI::callback_t(readAll), help)->type_name(valueName);
}

Reader storeIn(auto &target) {
  return [&target](const std::string &value) { target = value; };
}

std::uint32_t wholeNumber(const std::string &text, std::uint32_t least = 0) {
  std::uint32_t number = 0;
  const char *end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end || number < least)
    throw std::invalid_argument("a whole number from " + std::to_string(least) + " to " +
                                std::to_string(UINT32_MAX));
  return number;
}

double seconds(const std::string &text) {
  double number = 0;
  const char *end = text.data() + text.size();
  const bool inRange = std::from_chars(text.data(), end, number).ptr == end &&
                       number >= minDeadlineSeconds && number <= maxDeadlineSeconds;
  if (!inRange)
    throw std::invalid_argument("a number of seconds from 0.001 to 1000000");
  return number;
}

template <class T>
T oneOf(const std::string &text, std::initializer_list<std::pair<std::string, T>> choices) {
  std::string expected;
  for (const auto &[name, choice] : choices) {
    if (name == text)
      return choice;
    expected += (expected.empty() ? "'" : " or '") + name + "'";
  }
  throw std::invalid_argument(expected);
}

std::size_t placeAmong(const std::vector<std::string_view> &names, const std::string &text) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    throw std::invalid_argument("one of " + join({names.begin(), names.end()}, ", "));
  return found - names.begin();
}

void addNoticeKinds(const std::string &text, std::vector<auditing::NoticeKind> &kinds) {
  std::vector<std::string_view> names(auditing::noticeNames.begin(), auditing::noticeNames.end());
  names.emplace_back("all");
  const std::size_t chosen = placeAmong(names, text);
  for (std::size_t kind = 0; kind < auditing::noticeNames.size(); ++kind)
    if (kind == chosen || text == "all")
      kinds.push_back(static_cast<auditing::NoticeKind>(kind));
}

Shard shardOf(const std::string &text) try {
  const std::size_t slash = text.find('/');
  const Shard shard{wholeNumber(text.substr(0, slash), 1), wholeNumber(text.substr(slash + 1), 1)};
  if (slash == std::string::npos || shard.index > shard.count)
    throw std::invalid_argument(text);
  return shard;
} catch (const std::invalid_argument &) {
  throw std::invalid_argument("I/N, with I from 1 to N");
}

/// Adds an option of the form `KEY=VALUE`, which may be repeated.
void addPairs(CLI::App &command, const std::string &name, const std::string &form,
              const std::string &help,
              const std::function<void(const std::string &, const std::string &)> &read) {
  addOption(command, name, form, help, [form, read](const std::string &text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == text.size())
      throw std::invalid_argument(form);
    read(text.substr(0, equals), text.substr(equals + 1));
  })->take_all();
}

/// Declares the commands, so that parsing fills in `options`.
class Grammar {
public:
  Grammar(CLI::App &app, Options &options) : app(app), options(options), query(options.query) {}

  void addCommands() {
    addTripCounts();
    addExpansionCost();
    addInstructionCost();
    addValue();
    addWork();
    addQuery("remarks", "What Clang's optimiser does with each loop, and why", remarks,
             Files::Several);
    addAudit();
    addControl();
    addServer(app);
  }

private:
  enum class Files : std::uint8_t { One, Several };

  void addTripCounts() {
    CLI::App &counts = addQuery("loops", "How many times each loop runs", loops, Files::Several);
    addBindings(counts);
    counts.add_flag("--explain", query.explain, "Give the proof of each count and total");
    addCoverage(counts);
    addOption(counts, "--sort", "ORDER", "text, or measured for the most trips first",
              [this](const std::string &text) {
                options.ranksByRuns = oneOf<bool>(text, {{"text", false}, {"measured", true}});
              })
        ->needs("--coverage")
        ->group("Output");
    addBindings(
        addQuery("exit-values", "What each loop leaves behind", exitValues, Files::Several));
  }

  void addExpansionCost() {
    CLI::App &command =
        addQuery("cost", "Whether LLVM's transforms find an expression cheap enough to compute",
                 expansionCost, Files::One);
    addOption(command, "NAME", "", "Only the cost of this value", storeIn(query.name));
    addOption(command, "--value", "NAME", "The same as NAME", storeIn(query.name))
        ->excludes("NAME");
    addOption(command, "--budget", "N", "The most that counts as cheap; LLVM's own unless given",
              [this](const std::string &text) { query.budget = wholeNumber(text); });
    addTarget(command);
  }

  void addInstructionCost() {
    CLI::App &command = addQuery("instruction-cost", "The target's cost of one instruction",
                                 instructionCost, Files::One);
    addOption(command, "NAME", "", "The instruction's result; without it, the one on --line",
              storeIn(query.name));
    addPairs(command, "--operand", "INDEX=VALUE", "Replace this operand, counting from 0",
             [this](const std::string &index, const std::string &value) {
               query.operands[wholeNumber(index)] = value;
             });
    addOption(command, "--kind", "KIND", "Only throughput, latency, code-size or size-latency",
              storeIn(query.kind));
    addTarget(command);
  }

  void addValue() {
    CLI::App &command =
        addQuery("value", "How one value changes from trip to trip", value, Files::One);
    addOption(command, "NAME", "", "The value", storeIn(query.name))->required();
    addOption(command, "--at", "ITERATION", "Also give its value on this trip, counting from 0",
              storeIn(query.iteration));
    addBindings(command);
  }

  void addAudit() {
    CLI::App &command = addCommand("audit", "Check that every loop has a bound", audit);
    AuditSettings &settings = options.audit;
    addFiles(command, Files::Several, "A C, C++, .ll or .bc file");
    addMax(command, "Demand a constant bound of at most N", settings.policy.max);
    command.add_flag("--strict", settings.policy.strict, "Fail bounds that rest on a condition");
    addOption(command, "--forbid", "CODE",
              "Fail bounds that rest on this assumption, such as in-bounds",
              [&settings](const std::string &code) {
                placeAmong(auditing::assumptionCodes(), code);
                settings.policy.forbid.push_back(code);
              })
        ->take_all();
    addOption(
        command, "--fail-on", "KIND",
        "Make this kind of notice a finding, such as recursion, or all",
        [&settings](const std::string &text) { addNoticeKinds(text, settings.policy.failOn); })
        ->take_all();
    addOption(command, "--exclude", "GLOB", "Skip the paths that match",
              [&settings](const std::string &glob) { settings.excluded.push_back(glob); })
        ->take_all();
    addOption(command, "--shard", "I/N", "Audit only part I of N, counting from 1",
              [&settings](const std::string &text) { settings.shard = shardOf(text); });
    addGate(command, settings, "Report only the findings that it does not hold",
            "Record the findings there; else in that of --baseline, or scev-baseline.json");
    command.add_flag("--all", settings.listsAll, "List every loop with its status, as evidence")
        ->group("Output");
    addCoverage(command);
    addAnalysis(command);
    addCompiling(command);
  }

  void addCoverage(CLI::App &command) {
    addOption(command, "--coverage", "FILE",
              "Measured trips, from the JSON of llvm-cov export or gcov",
              storeIn(query.measuring.coverage));
  }

  void addWork() {
    CLI::App &command =
        addQuery("work", "How many trips one call of each function makes", work, Files::Several);
    WorkSettings &settings = options.work;
    command.get_option("--line")->description("Only the function that holds this line");
    addBindings(command);
    addOption(command, "--top", "N", "Only the N heaviest functions",
              [&settings](const std::string &text) { settings.top = wholeNumber(text, 1); })
        ->group("Output");
    addMax(command, "Fail unless the chosen function's work is proved to be at most N",
           settings.max);
    addGate(command, settings, "Fail if a function's work has grown since it was written",
            "Record the work there; else in that of --baseline, or scev-work.json");
    addCoverage(command);
    addOption(command, "--max-growth", "PERCENT",
              "By how much a number may exceed the baseline's; else 10",
              [&settings](const std::string &text) { settings.growthPercent = wholeNumber(text); });
  }

  static void addMax(CLI::App &command, const std::string &help, std::optional<Count> &max) {
    addOption(command, "--max", "N", help, [&max](const std::string &text) {
      max = Count::parse(text);
      if (!max)
        throw std::invalid_argument("a whole number");
    });
  }

  static void addGate(CLI::App &command, GateSettings &settings, const std::string &comparing,
                      const std::string &writing) {
    addOption(command, "--baseline", "FILE", comparing, storeIn(settings.baseline));
    addOption(command, "--write-baseline", "[FILE]", writing, storeIn(settings.baselineToWrite))
        ->expected(0, 1);
    addOption(command, "--format", "FORMAT", "text, json, sarif, gitlab or html",
              [&settings](const std::string &text) {
                settings.format = oneOf<Format>(text, {{"text", Format::Text},
                                                       {"json", Format::Json},
                                                       {"sarif", Format::Sarif},
                                                       {"gitlab", Format::Gitlab},
                                                       {"html", Format::Html}});
              })
        ->excludes("--json")
        ->group("Output");
  }

  void addControl() {
    CLI::App &command = addCommand("call", "Send any request, and print its result as JSON", call);
    addOption(command, "METHOD", "", "Such as scev/stats", storeIn(options.method))->required();
    addOption(command, "JSON", "", "Its params", storeIn(options.params));
    addCommand("status", "Show the daemon and its caches", status);
    addCommand("stop", "Stop the daemon", stop);
  }

  CLI::App &addCommand(const std::string &name, const std::string &help, Command run) {
    CLI::App &command = *app.add_subcommand(name, help);
    command.callback([this, run] { options.command = run; });
    command.add_flag("--json", options.json, "Print the result as JSON")->group("Output");
    addOption(command, "--color", "WHEN", "auto, always or never", [this](const std::string &text) {
      options.color = oneOf<ColorChoice>(text, {{"auto", ColorChoice::Auto},
                                                {"always", ColorChoice::Always},
                                                {"never", ColorChoice::Never}});
    })->group("Output");
    addServer(command);
    return command;
  }

  void addServer(CLI::App &command) {
    const std::string group = "Remote";
    ServerOptions &server = options.server;
    addOption(command, "--server", "HOST:PORT", "Ask the daemon there; else $SCEVD_SERVER",
              storeIn(server.address))
        ->group(group);
    addOption(command, "--token-file", "FILE", "Holds that daemon's token; else $SCEVD_TOKEN",
              storeIn(server.tokenFile))
        ->group(group);
    addOption(command, "--ca-file", "FILE", "Use TLS, and trust only this; else $SCEVD_CA_FILE",
              storeIn(server.caFile))
        ->group(group);
    command.add_flag("--tls", server.tls, "Use TLS on loopback too")->group(group);
    command
        .add_flag("--insecure", server.insecure,
                  "Use plain TCP, which shows the token and the text to the network")
        ->group(group);
    addOption(command, "--connect-timeout", "SECONDS", "Give up on connecting after this long",
              [&server](const std::string &text) {
                server.connectTimeout = std::chrono::seconds(wholeNumber(text, 1));
              })
        ->group(group);
    command
        .add_flag("--remote", options.remoteFiles,
                  "Paths are under that daemon's root, and no file is sent")
        ->group(group);
  }

  CLI::App &addQuery(const std::string &name, const std::string &help, Command run, Files files) {
    CLI::App &command = addCommand(name, help, run);
    command
        .add_flag("-v,--verbose", options.verbose, "Show every detail, and the compiler's flags")
        ->group("Output");
    addFiles(command, files, "A C, C++, .ll or .bc file, or - for standard input");
    addSelection(command);
    addAnalysis(command);
    addCompiling(command);
    return command;
  }

  void addFiles(CLI::App &command, Files files, const std::string &help) {
    CLI::Option *file = addOption(command, "FILE", "", help, [this](const std::string &path) {
      options.files.push_back(path);
    });
    if (files == Files::Several)
      file->expected(1, -1)->allow_extra_args();
    else
      file->required();
  }

  void addCompiling(CLI::App &command) {
    const std::string group = "C and C++";
    addOption(command, "-p", "DIR",
              "The compilation database's folder; with no FILE, all its files",
              storeIn(query.compile.database))
        ->group(group);
    addOption(command, "--allow-compiler", "GLOB",
              "Run a database's compiler if its path matches, to learn its target and headers",
              [this](const std::string &glob) { query.compile.allowedCompilers.push_back(glob); })
        ->take_all()
        ->group(group);
    addOption(command, "--compile-deadline", "SECONDS",
              "Give up on compiling a file after this long",
              [this](const std::string &text) { query.compile.compileDeadline = seconds(text); })
        ->group(group);
    command
        .add_flag("--foreign-annotations", query.compile.foreignAnnotations,
                  "Believe loopbound, HLS loop_tripcount and __CPROVER_assume")
        ->group(group);
    command.footer("Compiler flags go last, after --, and take the place of any database.");
  }

  void addSelection(CLI::App &command) {
    addOption(command, "--function", "NAME", "Only this function, by its name or linkage name",
              storeIn(query.function));
    addOption(command, "--line", "N", "Only the innermost loop that holds this line",
              [this](const std::string &text) {
                query.position = Position{.line = wholeNumber(text, 1) - 1};
              });
  }

  void addAnalysis(CLI::App &command) {
    addOption(command, "--scope", "SCOPE", "How far to look: function, or file (the default)",
              [this](const std::string &text) {
                query.scope =
                    oneOf<Scope>(text, {{"function", Scope::Function}, {"file", Scope::File}});
              });
    command
        .add_flag_callback(
            "--whole-program", [this] { query.scope = Scope::Program; },
            "The files are the whole program, entered at main")
        ->excludes("--scope");
    addPairs(command, "--limit", "NAME=N", "Set a ScalarEvolution limit, by its name in LLVM",
             [this](const std::string &name, const std::string &limit) {
               query.limits[name] = wholeNumber(limit);
             });
    addOption(command, "--deadline", "SECONDS", "Give up on a function after this long",
              [this](const std::string &text) { query.deadline = seconds(text); });
  }

  void addBindings(CLI::App &command) {
    addPairs(command, "--set", "NAME=VALUE", "Evaluate formulas and conditions with this value",
             [this](const std::string &name, const std::string &value) {
               query.bindings[name] = value;
             });
  }

  void addTarget(CLI::App &command) {
    addOption(command, "--target", "TRIPLE", "In place of the module's", storeIn(query.target));
    addOption(command, "--cpu", "CPU", "In place of the function's", storeIn(query.cpu));
  }

  CLI::App &app;
  Options &options;
  QueryParams &query;
};

std::string environment(const char *name) {
  const char *value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Checks what depends on several options, which may stand before the command or after it.
void checkTogether(const Options &options) {
  if (options.remoteFiles && options.server.address.empty())
    throw CLI::ValidationError("--remote needs --server or SCEVD_SERVER");
  if (options.server.tls && options.server.insecure)
    throw CLI::ValidationError("--tls excludes --insecure");
  const std::optional<std::string> &database = options.query.compile.database;
  if (database && !options.remoteFiles && !std::filesystem::is_directory(*database))
    throw CLI::ValidationError("-p takes a folder, not '" + *database + "'");
}

} // namespace

std::optional<Options> parseCommandLine(int count, const char *const *arguments) {
  CLI::App app("Tells how many times each loop runs.", "scev");
  app.set_version_flag("--version", "scev " SCEV_VERSION " (LLVM " SCEV_LLVM_VERSION ")");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  Options options{
      .server = {.address = environment("SCEVD_SERVER"), .caFile = environment("SCEVD_CA_FILE")}};
  options.words.assign(arguments + 1, arguments + count);
  Grammar grammar(app, options);
  grammar.addCommands();
  const char *const *end = arguments + count;
  const char *const *dashes = std::find(arguments, end, std::string_view("--"));
  if (dashes != end) {
    options.query.compile.flags.emplace(dashes + 1, end);
    options.query.compile.directory = std::filesystem::current_path();
  }
  try {
    app.parse(static_cast<int>(dashes - arguments), arguments);
    checkTogether(options);
  } catch (const CLI::Success &answered) {
    app.exit(answered);
    return std::nullopt;
  } catch (const CLI::ParseError &error) {
    const auto chosen = app.get_subcommands();
    const std::string command = chosen.empty() ? "" : chosen.front()->get_name() + " ";
    throw std::runtime_error(error.what() + ("\nSee 'scev " + command + "--help'."));
  }
  if (options.command == nullptr)
    throw std::runtime_error("a command is required, as in 'scev loops FILE'\nSee 'scev --help'.");
  return options;
}

} // namespace scevd::cli
