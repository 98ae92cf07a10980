#include "protocol/text/labels.h"
#include "server/editor/features.h"
#include "server/editor/remarks.h"
#include "server/editor/turn.h"
#include "server/editor/work.h"
#include "server/project/verdict.h"

namespace scevd {
namespace {

/// Errors in a half-typed line are noise, and a large module is costly to check on each key.
constexpr std::chrono::milliseconds typingPause{150};

/// The one word on source that does not compile. The errors themselves are clangd's to mark.
Diagnostic compileNotice(const Problem &first, Range firstLine) {
  const std::string place =
      first.range ? "line " + std::to_string(first.range->start.line + 1) + ": " : "";
  return {firstLine, Diagnostic::Information, std::string(spellingOf(first.code)),
          "Some loops may have no count, since this file does not compile (" + place + first.text +
              ")."};
}

void addWarnings(const Loop &loop, const LiveAudit &audit,
                 const std::function<void(Diagnostic)> &add) {
  const Range head = loop.head.value_or(Range());
  if (audit.enabled)
    if (const auditing::Verdict verdict = auditing::judge(loop, audit);
        verdict.status == auditing::Status::Failed && verdict.rule) {
      add({head, Diagnostic::Warning, nameOf(*verdict.rule), verdict.message});
      return;
    }
  if (auditing::acceptanceOf(loop) != nullptr)
    return;
  const std::vector<Reason> &reasons = loop.tripCount.reasons;
  // A loop with no exit at all is meant to be endless.
  if (loop.tripCount.kind == CountKind::Endless && !reasons.empty() &&
      reasons[0].code != Code::NoExit)
    add({head, Diagnostic::Warning, "endless-loop",
         "This loop can never take its exit. " + reasons[0].text});
  if (mayHangInPractice(loop.tripCount))
    add({head, Diagnostic::Warning, "may-hang", hangText(loop.tripCount)});
}

std::vector<Diagnostic> diagnosticsOf(const Answer &answer, const View &view) {
  const Range firstLine{{}, fromBytes(view.text(), {0, UINT32_MAX}, view.session.encoding)};
  std::vector<Diagnostic> diagnostics;
  const auto add = [&](Diagnostic diagnostic) {
    // Each function that uses a broken declaration reports it, as does each instance of a template.
    if (std::ranges::none_of(diagnostics, [&](const Diagnostic &listed) {
          return listed.range == diagnostic.range && listed.message == diagnostic.message;
        }))
      diagnostics.push_back(std::move(diagnostic));
  };
  const auto &problems = answer.problems;
  const auto error = std::ranges::find(problems, Code::CompileError, &Problem::code);
  if (error != problems.end())
    add(compileNotice(*error, firstLine));
  for (const Problem &problem : problems) {
    const bool stopped = problem.code == Code::LimitReached || problem.code == Code::Crash ||
                         problem.code == Code::InternalError;
    if (error != problems.end() && !stopped)
      continue;
    const bool isSource = view.compilation() != nullptr;
    const Range range = problem.range.value_or(Range());
    add({isSource && range == Range() ? firstLine : range,
         stopped || (isSource && problem.code != Code::BadFact) ? Diagnostic::Information
                                                                : Diagnostic::Error,
         std::string(spellingOf(problem.code)), problem.text});
  }
  // The comments of IR are read by the audit alone.
  const LiveAudit audit = view.compilation() ? view.session.editor.settings.audit : LiveAudit();
  for (const Loop &loop : answer.loops)
    addWarnings(loop, audit, add);
  return diagnostics;
}

/// The client may have given up waiting for a slow file's hints, and knows nothing of its headers.
void announce(View &view) {
  Session &session = view.session;
  const auto file = session.editor.files.find(view.uri());
  if (!view.compilation() || file == session.editor.files.end())
    return;
  file->second.shown = view.compilation();
  refreshHintsAndLenses(session);
  watchInputs(session);
}

void publish(Session &session, const std::string &uri, std::optional<std::int64_t> version,
             const std::vector<Diagnostic> &diagnostics) {
  Json params{{"uri", uri}, {"diagnostics", diagnostics}};
  if (version)
    params["version"] = *version;
  session.client.notify("textDocument/publishDiagnostics", std::move(params));
}

Task<> check(Session &session, std::string uri, std::shared_ptr<Cancellation> outdated,
             bool waitsItsTurn, Request &request) {
  const auto subscription = outdated->onCancel([&request] { request.cancellation.cancel(); });
  co_await sleepFor(typingPause);
  const std::function<bool()> mustWait = [&] {
    return waitsItsTurn && !request.cancellation.requested();
  };
  std::optional<Turn> turn;
  co_await takeTurn(session, mustWait, turn);
  if (request.cancellation.requested())
    co_return;
  std::vector<Diagnostic> diagnostics;
  std::optional<std::int64_t> version;
  bool superseded = false;
  try {
    View view(session, uri);
    co_await view.load(request.cancellation, &request.progress);
    if (!request.cancellation.requested())
      announce(view);
    const Selection everything;
    const Findings findings = co_await view.ask(QuestionKind::Loops, everything, request);
    diagnostics = diagnosticsOf(findings.answer, view);
    std::ranges::move(workWarnings(view, !waitsItsTurn), std::back_inserter(diagnostics));
    std::ranges::move(reloadHints(view, !waitsItsTurn), std::back_inserter(diagnostics));
    version = view.version();
  } catch (const RpcError &error) {
    // Newer text is checked anew. Text that was refused loses its old diagnostics.
    superseded = error.code == ErrorCode::ContentModified;
  }
  if (superseded || request.cancellation.requested())
    co_return;
  publish(session, uri, version, diagnostics);
  recheckOutdated(session); // A header may have changed meanwhile.
}

} // namespace

void noteUse(Session &session, const std::string &uri) {
  if (const auto file = session.editor.files.find(uri); file != session.editor.files.end())
    file->second.lastUse = ++session.editor.uses;
}

void scheduleDiagnostics(Session &session, const std::string &uri, bool waitsItsTurn) {
  if (!session.editor.support.isEditor)
    return;
  auto outdated = std::make_shared<Cancellation>();
  EditorState::OpenFile &file = session.editor.files[uri];
  file.shown = nullptr;
  if (const auto earlier = std::exchange(file.check, outdated))
    earlier->cancel();
  session.client.inBackground([&session, uri, outdated, waitsItsTurn](Request &request) {
    return check(session, uri, outdated, waitsItsTurn, request);
  });
}

void clearDiagnostics(Session &session, const std::string &uri) {
  if (const auto file = session.editor.files.extract(uri)) {
    file.mapped().check->cancel();
    publish(session, uri, std::nullopt, {});
  }
}

} // namespace scevd
