#include "server/queries/queries.h"

#include "protocol/uri.h"
#include "server/coverage/measuring.h"
#include "server/documents/sync.h"
#include "server/project/files.h"
#include "server/queries/answer_visitor.h"
#include "server/queries/inquiry.h"
#include "server/queries/loading.h"
#include "server/queries/optimising.h"
#include "server/queries/stored_results.h"
#include "server/remote/rights.h"

#include <future>
#include <span>

namespace scevd {
namespace {

/// The result of more units than this is serialised off the Asio thread.
constexpr std::size_t manyUnits = 64;
constexpr std::size_t mostInOneThread = 1000;

using Encoder = std::function<std::string(Answer &, const QueryResult &)>;

Question questionOf(QuestionKind kind, const QueryParams &params) {
  return {.kind = kind,
          .bindings = params.bindings,
          .limits = params.limits,
          .explain = params.explain,
          .iteration = params.iteration,
          .budget = params.budget,
          .target = params.target,
          .cpu = params.cpu,
          .operands = params.operands,
          .costKind = params.kind};
}

Selection selectionOf(QuestionKind kind, const QueryParams &params, bool isSource) {
  Selection selection{params.function, params.position};
  if (params.name && kind != QuestionKind::Loops && kind != QuestionKind::ExitValues) {
    const bool hasSigil = params.name->starts_with('%') || params.name->starts_with('@');
    selection.name = (hasSigil || isSource ? "" : "%") + *params.name;
  }
  return selection;
}

/// Puts an answer in the client's terms: its URI and its position encoding.
void address(Findings &findings, const std::string &uri, const Snapshot &snapshot,
             PositionEncoding encoding) {
  const auto encoded = [&](Range range) {
    return Range{fromBytes(*snapshot.outline, range.start, encoding),
                 fromBytes(*snapshot.outline, range.end, encoding)};
  };
  Answer &answer = findings.answer;
  AnswerVisitor{[&](Range range) {
    return snapshot.fromBitcode ? std::nullopt : std::optional(encoded(range));
  }}.visit(answer);
  for (AskedFunction &function : findings.functions) {
    function.range = encoded(function.range);
    function.head = encoded(function.head);
  }
  for (Loop &loop : answer.loops)
    loop.uri = uri;
  for (Problem &problem : answer.problems)
    problem.uri = uri;
}

/// Adds the loops of the files that the subject includes.
Task<> addIncluded(Session &session, Subject subject, Selection selection, Question question,
                   Findings &findings, Request &request) {
  const std::shared_ptr<Compilation> compilation = subject.snapshot.compilation;
  subject.wider.problems.clear();
  for (const std::string &path : compilation->result.included) {
    if (std::ranges::count(compilation->result.functions, path, &SourceFunction::file) == 0)
      continue;
    subject.uri = pathToUri(path);
    selection.file = path;
    subject.snapshot = co_await includedIn(session, compilation, path);
    Task<Findings> asked = consult(session, subject, selection, question, request);
    Findings more = co_await std::move(asked);
    std::ranges::move(more.answer.loops, std::back_inserter(findings.answer.loops));
    std::ranges::move(more.answer.problems, std::back_inserter(findings.answer.problems));
    findings.instances.merge(more.instances);
    findings.units += more.units;
    findings.repeatable = findings.repeatable && more.repeatable;
  }
}

Task<RawJson> answerQuery(Session &session, QuestionKind kind, QueryParams params, Request &request,
                          Sources sources, Encoder encode) {
  Loaded loaded = co_await load(session, std::move(sources), params, request);
  const Snapshot &snapshot = loaded.document;
  const Program &program = loaded.program;
  const bool isSource = snapshot.document->isSource();
  std::string key = static_cast<char>(kind) + loaded.key;
  RawJson json;
  Task<std::shared_ptr<const CoverageData>> reading = loadCoverage(session, params.measuring);
  const std::shared_ptr<const CoverageData> coverage = co_await std::move(reading);
  if (const KeptResult *kept = coverage ? nullptr : snapshot.document->findResult(snapshot, key)) {
    session.services.units.counters.hits += kept->units;
    json.text = kept->json;
    co_return json;
  }

  const std::optional<std::string> storedKey = keyForStore(snapshot, params, key);
  if (storedKey) {
    json.text = co_await recallResult(session, *storedKey);
    if (!json.text.empty()) {
      snapshot.document->keepResult(snapshot, std::move(key), json.text);
      co_return json;
    }
  }

  Subject subject{params.textDocument.uri, snapshot, params.deadline, {}, coverage};
  const Selection selection = selectionOf(kind, params, isSource);
  const Question question = questionOf(kind, params);
  const bool usesPipeline = isSource && kind == QuestionKind::ExpansionCost && !params.name;
  std::optional<Findings> found;
  const Meanwhile askEarly = [&](WiderScope wider) -> Task<> {
    subject.wider = std::move(wider);
    found = co_await consult(session, subject, selection, question, request);
  };
  if (params.scope != Scope::Function) {
    Task<WiderScope> widening =
        !isSource && program.empty() && selection.isWholeFile()
            ? widenBeside(session, snapshot, params.deadline, request, askEarly)
            : widenScope(session, snapshot, program, params.deadline, request);
    subject.wider = co_await std::move(widening);
  }
  const Scope scope = subject.wider.scope;
  if (!found || scope != Scope::File) {
    Task<Findings> asked = usesPipeline ? costInPipeline(session, subject, selection, question,
                                                         params.compile, request)
                                        : consult(session, subject, selection, question, request);
    found = co_await std::move(asked);
  }
  Findings &findings = *found;
  if (isSource && params.included)
    co_await addIncluded(session, subject, selection, question, findings, request);
  const QueryResult common{snapshot.version,
                           scope,
                           std::move(findings.answer.problems),
                           std::move(findings.command),
                           std::move(findings.instances),
                           std::move(findings.notes)};
  const std::function<void()> write = [&] { json.text = encode(findings.answer, common); };
  if (findings.units < manyUnits)
    write();
  else
    co_await offload(write);
  if (findings.repeatable && !coverage)
    snapshot.document->keepResult(snapshot, std::move(key), json.text, findings.units);
  if (findings.repeatable && storedKey)
    co_await storeResult(session, *storedKey, json.text);
  co_return json;
}

/// The elements, with commas between. A tree for each is much quicker than one tree for all.
template <class Element> std::string serializeEach(std::span<const Element> elements) {
  std::string text;
  for (const Element &each : elements)
    text.append(text.empty() ? "" : ",").append(serialize(each));
  return text;
}

/// `Result` has the list under the name `member`.
template <class Result, class Element>
std::string serializeResult(const QueryResult &common, const std::string &member,
                            const std::vector<Element> &list) {
  Json rest = Result{common};
  rest.erase(member);
  const std::span all(list);
  const std::size_t half = all.size() > mostInOneThread ? all.size() / 2 : 0;
  std::future<std::string> first;
  if (half > 0)
    first = std::async([&] { return serializeEach(all.first(half)) + ','; });
  const std::string second = serializeEach(all.subspan(half));
  return "{\"" + member + "\":[" + (half > 0 ? first.get() : "") + second + "]," +
         serialize(rest).substr(1);
}

/// Not a coroutine, so that the texts are taken before the next message is read.
template <class Result, class List>
Task<RawJson> query(Session &session, QuestionKind kind, QueryParams params, Request &request,
                    List Answer::*list, const char *member) {
  checkRights(session, params.deadline, params.compile);
  // A cost is that of the code as it stands, whatever its values are.
  if (kind == QuestionKind::ExpansionCost || kind == QuestionKind::InstructionCost)
    params.scope = Scope::Function;
  params.included = params.included && kind == QuestionKind::Loops && !params.position;
  Sources sources = sourcesOf(session, params, request);
  return answerQuery(session, kind, std::move(params), request, std::move(sources),
                     [=](Answer &answer, const QueryResult &common) {
                       return serializeResult<Result>(common, member, answer.*list);
                     });
}

} // namespace

Task<Findings> consult(Session &session, Subject subject, Selection selection, Question question,
                       Request &request) {
  const Snapshot &snapshot = subject.snapshot;
  if (selection.position && snapshot.fromBitcode)
    throw BadQuestion("bitcode has no lines; choose by function, or disassemble it first");
  if (selection.position)
    selection.position = toBytes(*snapshot.outline, *selection.position, session.encoding);
  // gcov's counts are read against the loop's neighbours.
  const std::optional<Position> position =
      subject.coverage && snapshot.compilation && question.kind == QuestionKind::Loops
          ? selection.position
          : std::nullopt;
  if (position)
    selection = {.function = selection.function,
                 .lines = Range{*position, *position},
                 .file = selection.file};
  const Allowance allowance(session.services.workers, subject.deadline);
  Inquiry inquiry{
      snapshot, std::move(selection),    std::move(question), allowance, session.services.units,
      request,  std::move(subject.wider)};
  co_await inquiry.run();
  if (subject.coverage && snapshot.compilation)
    measure(subject.coverage->find(documentName(subject.uri), !session.isRemote()),
            *snapshot.outline, inquiry.findings);
  if (position)
    narrowToLoop({&inquiry.findings.answer, 1}, *position);
  address(inquiry.findings, subject.uri, snapshot, session.encoding);
  co_return std::move(inquiry.findings);
}

Task<RawJson> queryLoops(Session &session, QueryParams params, Request &request) {
  return query<LoopsResult>(session, QuestionKind::Loops, std::move(params), request,
                            &Answer::loops, "loops");
}

Task<RawJson> queryExitValues(Session &session, QueryParams params, Request &request) {
  return query<ExitValuesResult>(session, QuestionKind::ExitValues, std::move(params), request,
                                 &Answer::exitValues, "exitValues");
}

Task<RawJson> queryExpansionCost(Session &session, QueryParams params, Request &request) {
  return query<ExpansionCostResult>(session, QuestionKind::ExpansionCost, std::move(params),
                                    request, &Answer::expansions, "expansions");
}

Task<RawJson> queryInstructionCost(Session &session, QueryParams params, Request &request) {
  return query<InstructionCostResult>(session, QuestionKind::InstructionCost, std::move(params),
                                      request, &Answer::instructions, "instructions");
}

Task<RawJson> queryValue(Session &session, QueryParams params, Request &request) {
  return query<ValueResult>(session, QuestionKind::Value, std::move(params), request,
                            &Answer::values, "values");
}

} // namespace scevd
