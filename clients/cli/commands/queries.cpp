#include "clients/cli/commands/commands.h"
#include "clients/cli/commands/included_loops.h"
#include "clients/cli/commands/session.h"
#include "clients/cli/reports/tally.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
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

/// Asks one query of each file, and prints the answers in order.
class QueryRun {
public:
  QueryRun(const Query &query, const Options &options)
      : query(query), options(options), session(options), files(session.files(true)),
        output(stdout, options.color), errors(stderr, options.color) {
    session.setProgram(files);
  }

  ExitStatus run() {
    session.askEach(query.method, files, [this](const Asked &asked, Json result) {
      answerFor(asked, std::move(result));
    });
    for (auto &[uri, result] : included.take())
      present(std::move(result), Input(session.nameOf(uri), options.query.compile), uri, true);
    if (options.ranksByRuns)
      rank();
    if (options.json)
      printJson(merged);
    for (const std::string &note : notes) {
      Table line;
      line.add({{note, Style::Caution}});
      line.print(output);
    }
    tally.table().print(output);
    return failed ? ExitStatus::BadInput : ExitStatus::Answered;
  }

private:
  using Asked = Session::Asked;

  void answerFor(const Asked &asked, Json result) {
    const Input &input = asked.input;
    if (asked.problem)
      result = failure(*asked.problem);
    if (!asked.problem && options.files.empty())
      included.moveFrom(result, input.requestUri());
    const bool isSource = input.isSource() || result.at("command").is_object();
    present(std::move(result), input, input.uri(), isSource);
  }

  void present(Json result, const Input &input, const std::string &uri, bool isSource) {
    const auto problems = result.at("problems").get<std::vector<Problem>>();
    const Json command = result.at("command");
    if (!options.json)
      for (const std::string note : result.value("notes", Json::array()))
        notes.insert(note);
    names[uri] = input.name();
    if (options.json || options.ranksByRuns)
      merge(std::move(result), uri);
    else
      show(result, input, isSource, problems.empty());
    for (Problem problem : problems) {
      if (isSource && problem.range)
        problem.function.reset(); // It is a linkage name.
      printProblem(problem, input.name(), errors);
    }
    if (command.is_object() && !options.json) {
      if (options.verbose)
        commandTable(command.get<CompileCommand>()).print(output);
      else if (std::ranges::count(problems, Code::CompileError, &Problem::code) > 0)
        flagsAdvice(command.get<CompileCommand>(), input.name()).print(errors);
    }
    failed = failed || !problems.empty();
  }

  /// The most measured trips first, and then the loops with no figure.
  void rank() {
    std::multimap<long double, Json, std::greater<>> ranked;
    for (Json &loop : merged.at("loops")) {
      const long double trips = loop.at("measured").is_null()
                                    ? -1
                                    : std::stold(loop["measured"].at("trips").get<std::string>());
      ranked.emplace(trips, std::move(loop));
    }
    merged["loops"] = Json::array();
    for (auto &[trips, loop] : ranked)
      merged["loops"].push_back(std::move(loop));
    if (!options.json)
      runsTable(merged["loops"].get<std::vector<Loop>>(), names).print(output);
  }

  /// The result for a file that cannot be answered for at all.
  [[nodiscard]] Json failure(const Problem &problem) const {
    return {{query.list, Json::array()},    {"problems", Json::array({problem})},
            {"command", nullptr},           {"instances", Json::object()},
            {"scope", options.query.scope}, {"version", nullptr}};
  }

  void merge(Json result, const std::string &uri) {
    result["version"] = nullptr; // Even standard input has no version that the user knows.
    for (const char *list : {query.list, "problems"}) {
      for (Json &entry : result.at(list)) {
        entry["uri"] = uri;
        if (!merged.is_null())
          merged[list].push_back(std::move(entry));
      }
    }
    if (merged.is_null())
      merged = std::move(result);
    else
      merged["instances"].update(result.at("instances"));
    if (files.size() > 1)
      merged["command"] = nullptr;
  }

  void show(const Json &result, const Input &input, bool isSource, bool complete) {
    const Json &answers = result.at(query.list);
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
    Report report{.file = input.name(),
                  .verbose = options.verbose,
                  .isSource = isSource,
                  .iteration = options.query.iteration,
                  .instances = result.at("instances").get<Instances>(),
                  .tally = &tally};
    if (query.refersToLoops)
      report.loops = loopsOf(input);
    query.table(answers, report).print(output);
  }

  std::map<std::string, Loop> loopsOf(const Input &input) {
    const Json result = session.ask("scev/loops", input);
    std::map<std::string, Loop> byId;
    for (const Json &loop : result.at("loops"))
      loop.get_to(byId[loop.at("id").get<std::string>()]);
    for (const auto &[id, instances] : result.at("instances").get<Instances>()) {
      for (const Instance &instance : instances) {
        byId[instance.id] = Loop(byId[id]);
        byId[instance.id].displayName = instance.displayName;
      }
    }
    return byId;
  }

  const Query &query;
  const Options &options;
  Session session;
  std::vector<std::string> files;
  IncludedLoops included;
  Terminal output;
  Terminal errors;
  Json merged;
  LoopTally tally;
  std::set<std::string> notes;
  /// By URI.
  std::map<std::string, std::string> names;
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

ExitStatus remarks(const Options &options) {
  return run(options, {.method = "scev/remarks",
                       .list = "remarks",
                       .table = fromJson<Remark, remarkTable>,
                       .nothing = "no loops"});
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
