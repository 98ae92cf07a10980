#include "server/queries/optimising.h"

#include "server/compiling/compiler.h"
#include "server/documents/sync.h"
#include "server/optimiser/matching.h"
#include "server/optimiser/running.h"
#include "server/project/files.h"
#include "server/remote/rights.h"

namespace scevd {
namespace {

/// Those that the file's plain compile does not have too.
void addProblems(const Compilation &optimised, const std::string &uri, Findings &findings) {
  findings.repeatable = findings.repeatable && !optimised.failed;
  for (Problem problem : optimised.result.problems)
    if (std::ranges::count(findings.answer.problems, problem.code, &Problem::code) == 0) {
      problem.uri = uri;
      findings.answer.problems.push_back(std::move(problem));
    }
}

Task<RawJson> findRemarks(Session &session, QueryParams params, Task<Snapshot> reading,
                          Request &request) {
  const std::string &uri = params.textDocument.uri;
  Snapshot text = co_await std::move(reading);
  if (!text.document->isSource())
    throw BadQuestion(
        "remarks are for C and C++, since IR has no flags that say how it is optimised");
  Findings findings;
  std::shared_ptr<Compilation> optimised;
  const std::function<Task<>(std::size_t)> step = [&](std::size_t index) -> Task<> {
    if (index == 0) {
      Task<std::shared_ptr<Compilation>> running =
          optimise(session, uri, text, params.compile, {}, request.cancellation, nullptr);
      optimised = co_await std::move(running);
      co_return;
    }
    CompileOrder order{documentName(uri), text, buffersFor(session, params.compile),
                       params.compile};
    Task<std::shared_ptr<Compilation>> compiling =
        compile(session, std::move(order), request.cancellation, &request.progress);
    Subject subject{uri, text, params.deadline};
    subject.snapshot.compilation = co_await std::move(compiling);
    Selection selection{params.function, params.position};
    Question question{.limits = params.limits};
    Task<Findings> asking =
        consult(session, std::move(subject), std::move(selection), std::move(question), request);
    findings = co_await std::move(asking);
  };
  // A client lends its files to one compile at a time.
  co_await forEachConcurrently(2, params.compile.lendsFiles ? 1 : 2, step);
  addProblems(*optimised, uri, findings);
  const Optimised &result = optimised->result.optimised;
  const RemarksResult answer{
      {text.version, Scope::Function, findings.answer.problems,
       optimised->failed ? findings.command : optimised->result.command, findings.instances,
       result.notes},
      hasRun(*optimised)
          ? match(findings, result.functions, *text.outline, session.encoding).remarks
          : std::vector<Remark>()};
  RawJson json{serialize(answer)};
  co_return json;
}

} // namespace

Task<Findings> costInPipeline(Session &session, Subject subject, Selection selection,
                              Question question, CompileOptions options, Request &request) {
  Question counting{.bindings = question.bindings, .limits = question.limits};
  Task<Findings> asking = consult(session, subject, selection, std::move(counting), request);
  Findings findings = co_await std::move(asking);
  std::vector<std::string> unseen = functionsOf(findings);
  if (unseen.empty())
    co_return findings;
  OptimiserTask task{unseen, question};
  Task<std::shared_ptr<Compilation>> running =
      optimise(session, subject.uri, subject.snapshot, std::move(options), std::move(task),
               request.cancellation, &request.progress);
  const std::shared_ptr<Compilation> optimised = co_await std::move(running);
  addProblems(*optimised, subject.uri, findings);
  const Optimised &result = optimised->result.optimised;
  findings.answer.expansions =
      match(findings, result.functions, *subject.snapshot.outline, session.encoding).expansions;
  findings.notes = result.notes;
  for (const OptimisedFunction &function : result.functions)
    std::erase(unseen, function.linkageName);
  if (unseen.empty())
    co_return findings;

  Task<Findings> costing =
      consult(session, std::move(subject), std::move(selection), std::move(question), request);
  Findings plain = co_await std::move(costing);
  const std::size_t before = findings.answer.expansions.size();
  for (Expansion &expansion : plain.answer.expansions)
    if (std::ranges::binary_search(
            unseen, std::ranges::find(plain.answer.loops, expansion.loop, &Loop::id)->function))
      findings.answer.expansions.push_back(std::move(expansion));
  if (findings.answer.expansions.size() > before)
    findings.notes.emplace_back(
        "A function that Clang does not optimise here is costed as it is written.");
  co_return findings;
}

Task<RawJson> queryRemarks(Session &session, QueryParams params, Request &request) {
  checkRights(session, params.deadline, params.compile);
  Task<Snapshot> reading = subjectOf(session, params.textDocument.uri, params.compile, request);
  return findRemarks(session, std::move(params), std::move(reading), request);
}

} // namespace scevd
