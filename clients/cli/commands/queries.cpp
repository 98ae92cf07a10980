#include "clients/cli/commands/commands.h"
#include "clients/cli/commands/input.h"
#include "clients/cli/daemon/local_daemon.h"
#include "clients/cli/reports/reports.h"
#include "clients/cli/terminal/progress_bar.h"
#include "protocol/endpoint.h"
#include "protocol/rpc_error.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace scevd::cli {
namespace {

/// One of the scev/* queries.
struct Query {
  const char *method;
  /// The result's member that holds the answers.
  const char *list;
  /// Shows one file's answers.
  Table (*table)(const Json &answers, const Report &report);
  /// What to say when there are none.
  const char *nothing;
  /// Whether the answers refer to loops by id, which people need spelled out.
  bool refersToLoops = false;
};

template <class Answer, Table (*Tabulate)(const std::vector<Answer> &, const Report &)>
Table fromJson(const Json &answers, const Report &report) {
  return Tabulate(answers.get<std::vector<Answer>>(), report);
}

QueryParams paramsFor(const Input &input, QueryParams params) {
  params.textDocument.uri = input.requestUri();
  // As with NAME, users may leave out the `%`.
  for (const auto &[name, value] : std::exchange(params.bindings, {}))
    params.bindings[name.find_first_of("%@") == std::string::npos ? "%" + name : name] = value;
  return params;
}

bool saysFunctionIsAbsent(const Problem &problem) {
  return problem.code == "invalid-params" &&
         (problem.text.starts_with("no function named") ||
          problem.text.ends_with("is only declared in this file"));
}

/// Asks one query of each file in turn, and prints the answers.
class QueryRun {
public:
  QueryRun(const Query &query, const Options &options)
      : query(query), options(options), daemon(findOrStartDaemon(defaultSocketPath())),
        output(stdout, options.color), errors(stderr, options.color) {}

  ExitStatus run() {
    std::size_t passedOver = 0;
    for (const std::string &file : options.files)
      passedOver += answerFor(file) ? 0 : 1;
    if (passedOver == options.files.size())
      throw std::runtime_error("no function named '" + *options.query.function +
                               "' in any of these files");
    if (options.json)
      printJson(merged);
    return failed ? ExitStatus::BadInput : ExitStatus::Answered;
  }

private:
  /// False if it is one of several files, and lacks the function asked for.
  bool answerFor(const std::string &file) {
    Input input(file);
    Json result = ask(input);
    const auto problems = result.at("problems").get<std::vector<Problem>>();
    if (options.files.size() > 1 && std::ranges::any_of(problems, saysFunctionIsAbsent))
      return false;
    if (options.json)
      merge(std::move(result), input);
    else
      show(result.at(query.list), input, problems.empty());
    for (const Problem &problem : problems)
      printProblem(problem, input.name(), errors);
    failed = failed || !problems.empty();
    return true;
  }

  /// A file that cannot be answered for at all gives a result with that problem.
  Json ask(Input &input) {
    try {
      input.open(daemon);
      return request(query.method, input);
    } catch (const RpcError &error) {
      const bool badQuestion = error.code == ErrorCode::InvalidParams;
      return failure({.code = badQuestion ? "invalid-params" : "request-failed",
                      .text = input.withoutInternalName(error.what())});
    } catch (const std::system_error &error) {
      return failure({.code = "request-failed", .text = error.what()});
    }
  }

  Json request(const std::string &method, const Input &input) {
    Json params = paramsFor(input, options.query);
    ProgressBar bar(options.color);
    if (!bar.isVisible())
      return daemon.request(method, std::move(params));
    return daemon.requestWithProgress(method, std::move(params), [&](const Json &value) {
      if (value.contains("percentage"))
        bar.show(value["percentage"].get<std::size_t>(), value.value("message", "") + " functions");
    });
  }

  [[nodiscard]] Json failure(const Problem &problem) const {
    return {{query.list, Json::array()},
            {"problems", Json::array({problem})},
            {"scope", options.query.scope},
            {"version", nullptr}};
  }

  void merge(Json result, const Input &input) {
    result["version"] = nullptr; // Even standard input has no version that the user knows.
    for (const char *list : {query.list, "problems"}) {
      for (Json &entry : result.at(list)) {
        entry["uri"] = input.uri();
        if (!merged.is_null())
          merged[list].push_back(std::move(entry));
      }
    }
    if (merged.is_null())
      merged = std::move(result);
  }

  void show(const Json &answers, const Input &input, bool complete) {
    if (answers.empty() && !complete)
      return;
    if (std::exchange(shownAny, true))
      output.write("\n");
    if (answers.empty()) {
      const std::optional<Position> &asked = options.query.position;
      const std::string line = asked ? ":" + std::to_string(asked->line + 1) : "";
      Table note;
      note.add({{input.name() + line + ": " + query.nothing}});
      note.print(output);
      return;
    }
    Report report{
        .file = input.name(), .verbose = options.verbose, .iteration = options.query.iteration};
    if (query.refersToLoops)
      report.loops = loopsOf(input);
    query.table(answers, report).print(output);
  }

  std::map<std::string, Loop> loopsOf(const Input &input) {
    const Json result = request("scev/loops", input);
    std::map<std::string, Loop> byId;
    for (const Json &loop : result.at("loops"))
      loop.get_to(byId[loop.at("id").get<std::string>()]);
    return byId;
  }

  const Query &query;
  const Options &options;
  Connection daemon;
  Terminal output;
  Terminal errors;
  Json merged;
  bool shownAny = false;
  bool failed = false;
};

ExitStatus run(const Options &options, const Query &query) {
  return QueryRun(query, options).run();
}

} // namespace

ExitStatus loops(const Options &options) {
  return run(options, {.method = "scev/loops",
                       .list = "loops",
                       .table = fromJson<Loop, loopTable>,
                       .nothing = "no loops"});
}

ExitStatus exitValues(const Options &options) {
  return run(options, {.method = "scev/exitValues",
                       .list = "exitValues",
                       .table = fromJson<ExitValue, exitValueTable>,
                       .nothing = "no exit values",
                       .refersToLoops = true});
}

ExitStatus expansionCost(const Options &options) {
  return run(options, {.method = "scev/expansionCost",
                       .list = "expansions",
                       .table = fromJson<Expansion, expansionTable>,
                       .nothing = "no expression that LLVM could expand",
                       .refersToLoops = true});
}

ExitStatus instructionCost(const Options &options) {
  if (!options.query.name && !options.query.position)
    throw std::runtime_error("NAME or --line is required");
  return run(options, {.method = "scev/instructionCost",
                       .list = "instructions",
                       .table = fromJson<InstructionCost, instructionTable>,
                       .nothing = "no such instruction"});
}

ExitStatus value(const Options &options) {
  return run(options, {.method = "scev/value",
                       .list = "values",
                       .table = fromJson<ValueEvolution, valueTable>,
                       .nothing = "no such value",
                       .refersToLoops = true});
}

} // namespace scevd::cli
