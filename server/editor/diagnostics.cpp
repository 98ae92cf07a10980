#include "server/editor/features.h"
#include "server/editor/view.h"

namespace scevd {
namespace {

/// Errors in a half-typed line are noise, and a large module is costly to check on each key.
constexpr std::chrono::milliseconds typingPause{150};

std::vector<Diagnostic> diagnosticsOf(const Answer &answer) {
  std::vector<Diagnostic> diagnostics;
  for (const Problem &problem : answer.problems) {
    const bool ours = problem.code == "limit-reached" || problem.code == "crash" ||
                      problem.code == "internal-error";
    Diagnostic diagnostic{problem.range.value_or(Range()),
                          ours ? Diagnostic::Information : Diagnostic::Error, problem.code,
                          problem.text};
    // Each function that uses a broken declaration reports it.
    if (std::ranges::none_of(diagnostics, [&](const Diagnostic &listed) {
          return listed.range == diagnostic.range && listed.message == diagnostic.message;
        }))
      diagnostics.push_back(std::move(diagnostic));
  }
  for (const Loop &loop : answer.loops) {
    const std::vector<Reason> &reasons = loop.tripCount.reasons;
    // A loop with no exit at all is meant to be endless.
    if (loop.tripCount.kind == CountKind::Endless && !reasons.empty() &&
        reasons[0].code != "no-exit")
      diagnostics.push_back({loop.head.value_or(Range()), Diagnostic::Warning, "endless-loop",
                             "This loop can never take its exit. " + reasons[0].text});
  }
  return diagnostics;
}

void publish(Session &session, const std::string &uri, std::optional<std::int64_t> version,
             const std::vector<Diagnostic> &diagnostics) {
  Json params{{"uri", uri}, {"diagnostics", diagnostics}};
  if (version)
    params["version"] = *version;
  session.client.notify("textDocument/publishDiagnostics", std::move(params));
}

Task<> check(Session &session, std::string uri, std::shared_ptr<Cancellation> outdated,
             Request &request) {
  const auto subscription = outdated->onCancel([&request] { request.cancellation.cancel(); });
  co_await sleepFor(typingPause);
  if (request.cancellation.requested())
    co_return;
  std::vector<Diagnostic> diagnostics;
  std::optional<std::int64_t> version;
  try {
    View view(session, uri);
    const Selection everything;
    const Findings findings = co_await view.ask(QuestionKind::Loops, everything, request);
    diagnostics = diagnosticsOf(findings.answer);
    version = view.version();
  } catch (const RpcError &error) {
    // Newer text is checked anew. Text that was refused loses its old diagnostics.
    if (error.code == ErrorCode::ContentModified)
      co_return;
  }
  if (!request.cancellation.requested())
    publish(session, uri, version, diagnostics);
}

} // namespace

void scheduleDiagnostics(Session &session, const std::string &uri) {
  if (!session.editor.support.isEditor)
    return;
  auto outdated = std::make_shared<Cancellation>();
  if (const auto earlier = std::exchange(session.editor.files[uri].check, outdated))
    earlier->cancel();
  session.client.inBackground([&session, uri, outdated](Request &request) {
    return check(session, uri, outdated, request);
  });
}

void clearDiagnostics(Session &session, const std::string &uri) {
  if (const auto file = session.editor.files.extract(uri)) {
    file.mapped().check->cancel();
    publish(session, uri, std::nullopt, {});
  }
}

} // namespace scevd
