#include "server/queries/queries.h"

#include "protocol/uri.h"
#include "server/compiling/other_includers.h"
#include "server/documents/sync.h"
#include "server/project/files.h"
#include "server/queries/answer_visitor.h"
#include "server/queries/inquiry.h"
#include "server/queries/scopes.h"
#include "server/queries/stored_results.h"
#include "server/remote/rights.h"

#include <future>
#include <span>

namespace scevd {
namespace {

/// Enough that a worker finds its next job waiting. A unit's text is cut only when its turn comes.
constexpr std::size_t jobsPerWorker = 8;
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

/// Equal for requests that have the same result on the same text.
std::string requestKey(QuestionKind kind, const QueryParams &params, PositionEncoding encoding) {
  return static_cast<char>(kind) + (static_cast<char>(encoding) + serialize(params));
}

/// The texts that a query reads, by documentName().
using Texts = std::vector<std::pair<std::string, Task<Snapshot>>>;

/// The document's own comes first.
Texts textsOf(Session &session, const QueryParams &params, Request &request) {
  Texts texts;
  std::set<std::string> names;
  const auto add = [&](const std::string &uri) {
    if (names.insert(documentName(uri)).second)
      texts.emplace_back(documentName(uri), subjectOf(session, uri, params.compile, request));
  };
  add(params.textDocument.uri);
  if (params.scope == Scope::Program)
    std::ranges::for_each(params.program, add);
  return texts;
}

Task<Program> load(Session &session, Texts texts, const Buffers &buffers, const QueryParams &params,
                   Request &request, PendingReply &widening) {
  Program files;
  session.services.files.makeRoomFor(texts.size());
  const std::function<Task<>(std::size_t)> step = [&](std::size_t i) -> Task<> {
    Snapshot &file = files[texts[i].first];
    file = co_await std::move(texts[i].second);
    if (!file.document->isSource())
      co_return;
    CompileOrder order{texts[i].first,
                       file,
                       buffers,
                       params.compile,
                       params.scope != Scope::Function,
                       params.included && i == 0 ? Coverage::WithIncluded : Coverage::File};
    if (texts.size() == 1)
      order.onModule = [&](const std::string &bitcode) {
        widening = startWidening(session, bitcode, params.deadline);
      };
    Task<std::shared_ptr<Compilation>> compiling =
        compile(session, order, request.cancellation, &request.progress);
    file.compilation = co_await std::move(compiling);
    Task<std::shared_ptr<Compilation>> adding =
        withAllInstances(session, std::move(order), file.compilation, request.cancellation);
    file.compilation = co_await std::move(adding);
  };
  if (texts.size() == 1)
    co_await step(0);
  else
    co_await forEachConcurrently(texts.size(), session.services.workers.size(), step);
  co_return files;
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
                          Texts texts, Buffers buffers, Encoder encode) {
  PendingReply earlyWidening;
  Task<Program> loading = load(session, std::move(texts), buffers, params, request, earlyWidening);
  Program program = co_await std::move(loading);
  const Snapshot snapshot = program.at(documentName(params.textDocument.uri));
  const bool isSource = snapshot.document->isSource();
  std::string key = requestKey(kind, params, session.encoding);
  if (isSource)
    key += std::to_string(snapshot.compilation->serial);
  if (params.scope == Scope::Program) {
    const ContentKey content = contentKey(program);
    key += ' ' + std::to_string(content.first) + ' ' + std::to_string(content.second);
  } else {
    program.clear();
  }
  RawJson json;
  if (const KeptResult *kept = snapshot.document->findResult(snapshot, key)) {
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

  Subject subject{params.textDocument.uri, snapshot, params.deadline};
  if (params.scope != Scope::Function) {
    Task<WiderScope> widening = widenScope(session, snapshot, program, params.deadline, request);
    subject.wider = co_await std::move(widening);
  }
  const Scope scope = subject.wider.scope;
  const Selection selection = selectionOf(kind, params, isSource);
  const Question question = questionOf(kind, params);
  Task<Findings> asked = consult(session, subject, selection, question, request);
  Findings findings = co_await std::move(asked);
  if (isSource && params.included)
    co_await addIncluded(session, subject, selection, question, findings, request);
  const QueryResult common{snapshot.version, scope, std::move(findings.answer.problems),
                           std::move(findings.command), std::move(findings.instances)};
  const std::function<void()> write = [&] { json.text = encode(findings.answer, common); };
  if (findings.units < manyUnits)
    write();
  else
    co_await offload(write);
  if (findings.repeatable)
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
  Texts texts = textsOf(session, params, request);
  Buffers buffers = buffersFor(session, params.compile);
  return answerQuery(session, kind, std::move(params), request, std::move(texts),
                     std::move(buffers), [=](Answer &answer, const QueryResult &common) {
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
  const WorkerPool &workers = session.services.workers;
  const Allowance allowance{jobsPerWorker * workers.size(), subject.deadline
                                                                ? Seconds(*subject.deadline)
                                                                : workers.limits().deadline};
  Inquiry inquiry{
      snapshot, std::move(selection),    std::move(question), allowance, session.services.units,
      request,  std::move(subject.wider)};
  co_await inquiry.run();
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
