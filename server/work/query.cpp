#include "server/work/query.h"

#include "analysis/input/outline/text_checks.h"
#include "server/compiling/compiler.h"
#include "server/documents/sync.h"
#include "server/queries/loading.h"
#include "server/queries/selection.h"
#include "server/remote/rights.h"
#include "server/work/placing.h"

#include <nlohmann/json.hpp>

namespace scevd {
namespace {

std::vector<std::size_t> selectSource(const CompiledSource &source, Selection selection,
                                      bool included) {
  std::vector<std::size_t> chosen = selectFunctions(source, selection);
  if (included && !selection.position)
    for (const std::string &path : source.included) {
      selection.file = path;
      std::ranges::copy(selectFunctions(source, selection), std::back_inserter(chosen));
    }
  std::erase_if(chosen, [&](std::size_t i) { return !source.functions[i].links.isListed; });
  if (!selection.position || chosen.empty())
    return chosen;
  // A lambda lies within its function, and a template's instances share their range.
  const auto startOf = [&](std::size_t i) { return source.functions[i].range.start; };
  const auto fit = [&](std::size_t i) {
    return std::pair(startOf(i).line, -std::int64_t{startOf(i).character});
  };
  const Position innermost = startOf(std::ranges::max(chosen, {}, fit));
  std::erase_if(chosen, [&](std::size_t i) { return startOf(i) != innermost; });
  return chosen;
}

std::vector<CallNode *> rootsOf(const CallGraph::File &file, const QueryParams &params) {
  const Snapshot &text = file.snapshot;
  if (params.position && text.fromBitcode)
    throw BadQuestion("bitcode has no lines; choose by function, or disassemble it first");
  const Selection selection{params.function, params.position};
  std::vector<CallNode *> roots;
  for (const std::size_t index :
       text.compilation ? selectSource(text.compilation->result, selection, params.included)
                        : selectFunctions(*text.outline, selection))
    if (const auto node = file.byIndex.find(index); node != file.byIndex.end())
      roots.push_back(node->second);
  return roots;
}

void addProblemsOfFile(WorkResult &result, const Snapshot &text, const std::string &uri,
                       PositionEncoding encoding) {
  for (Problem problem :
       text.compilation ? text.compilation->result.problems : checkTopLevel(*text.outline)) {
    problem.uri = uri;
    if (problem.range)
      problem.range = shownIn(text, *problem.range, encoding);
    result.problems.push_back(std::move(problem));
  }
  if (text.compilation && !text.compilation->failed)
    result.command = text.compilation->result.command;
}

struct Found {
  WorkResult result;
  bool repeatable = true;
};

Task<Found> find(Session &session, const Loaded &loaded, const QueryParams &params,
                 Allowance allowance, Request &request) {
  const Snapshot &text = loaded.document;
  const std::string &uri = params.textDocument.uri;
  WiderScope wider;
  if (params.scope != Scope::Function)
    wider = co_await widenScope(session, text, loaded.program, params.deadline, request);
  WorkResult result{{text.version, wider.scope, wider.problems}};
  for (Problem &problem : result.problems)
    problem.uri = uri;
  addProblemsOfFile(result, text, uri, session.encoding);

  CallGraph graph(documentName(uri), text, loaded.program, wider);
  const std::vector<CallNode *> roots = rootsOf(graph.document(), params);
  const Sums sums = co_await sumWork(session, graph, roots, params, allowance, request);
  Placing placing(session, graph, sums, uri);
  for (const CallNode *root : roots) {
    FunctionWork report = co_await placing.reportOn(*root);
    if (roots.size() == 1 && (params.function || params.position))
      co_await placing.addCalleesParts(*root, report.parts);
    result.functions.push_back(std::move(report));
  }
  std::map<std::string, const CallNode *> troubled;
  for (const auto &[node, reply] : sums.replies)
    if (!reply.problems.empty())
      troubled[node->id] = node;
  for (const auto &entry : troubled) {
    std::vector<Problem> problems = co_await placing.problemsOf(*entry.second);
    std::ranges::move(problems, std::back_inserter(result.problems));
  }
  co_return Found{std::move(result), sums.repeatable && wider.repeatable};
}

Sources sourcesForWork(Session &session, const QueryParams &params, Request &request) {
  Sources sources = sourcesOf(session, params, request);
  sources.wantsWork = true;
  return sources;
}

Task<RawJson> answer(Session &session, QueryParams params, Sources sources, Request &request) {
  const Loaded loaded = co_await load(session, std::move(sources), params, request);
  const Snapshot &text = loaded.document;
  // A line of another file may move while its code stays.
  std::string key = "work" + loaded.key;
  for (const auto &[name, file] : loaded.program)
    key += ' ' + std::to_string(file.compilation ? file.compilation->serial : 0);
  RawJson json;
  if (const KeptResult *kept = text.document->findResult(text, key)) {
    session.services.units.counters.hits += kept->units;
    json.text = kept->json;
    co_return json;
  }
  const Allowance allowance(session.services.workers, params.deadline);
  const Found found = co_await find(session, loaded, params, allowance, request);
  const std::function<void()> write = [&] { json.text = serialize(found.result); };
  co_await offload(write);
  if (found.repeatable)
    text.document->keepResult(text, std::move(key), json.text, found.result.functions.size());
  co_return json;
}

} // namespace

Task<RawJson> queryWork(Session &session, QueryParams params, Request &request) {
  checkRights(session, params.deadline, params.compile);
  Sources sources = sourcesForWork(session, params, request);
  return answer(session, std::move(params), std::move(sources), request);
}

Task<WorkResult> findWorkInBackground(Session &session, const QueryParams &params,
                                      Request &request) {
  const Loaded loaded =
      co_await load(session, sourcesForWork(session, params, request), params, request);
  Allowance allowance(session.services.workers, params.deadline);
  allowance.width = 1;
  Found found = co_await find(session, loaded, params, allowance, request);
  co_return std::move(found.result);
}

} // namespace scevd
