#include "server/editor/view.h"

#include "server/compiling/compiler.h"
#include "server/coverage/measuring.h"
#include "server/documents/sync.h"
#include "server/editor/features.h"
#include "server/editor/widening.h"
#include "server/queries/queries.h"

namespace scevd {
namespace {

std::optional<std::string> ifSet(const std::string &setting) {
  return setting.empty() ? std::nullopt : std::optional(setting);
}

bool isAboutCost(QuestionKind kind) {
  return kind == QuestionKind::ExpansionCost || kind == QuestionKind::InstructionCost;
}

/// Only a worker can tell whether LLVM knows a target, a CPU or a limit.
Settings withoutLlvmNames(Settings settings, QuestionKind kind) {
  if (isAboutCost(kind)) {
    settings.target.clear();
    settings.cpu.clear();
  } else {
    settings.limits.clear();
  }
  return settings;
}

/// Null if it cannot be used. The user is told so once, and a later run may still write it.
Task<std::shared_ptr<const CoverageData>> coverageFor(Session &session, std::string path) {
  try {
    CoverageOptions options{std::move(path)};
    Task<std::shared_ptr<const CoverageData>> reading = loadCoverage(session, std::move(options));
    co_return co_await std::move(reading);
  } catch (const std::runtime_error &error) {
    if (std::exchange(session.editor.coverageFault, error.what()) != error.what())
      warnOfBadSetting(session, error.what());
  }
  co_return nullptr;
}

/// What an editor has open is its language, however little of it is typed yet.
Task<Snapshot> textOf(Session &session, const std::string &uri) {
  return session.documents.contains(documentName(uri)) ? anyTextOf(session, uri)
                                                       : snapshotOf(session, uri);
}

} // namespace

CompileOptions compileOptionsOf(const Session &session) {
  const Settings &settings = session.editor.settings;
  CompileOptions options{.database = ifSet(settings.database),
                         .allowedCompilers = settings.allowedCompilers,
                         .compileDeadline = settings.compileDeadline,
                         .foreignAnnotations = settings.foreignAnnotations};
  if (!settings.flags.empty()) {
    options.flags = settings.flags;
    if (session.root)
      options.directory = "";
  }
  return options;
}

View::View(Session &session, std::string uri)
    : session(session), documentUri(std::move(uri)), loading(textOf(session, documentUri)) {}

bool isSource(const Session &session, const std::string &uri) {
  const auto open = session.documents.find(documentName(uri));
  return open != session.documents.end() ? open->second->isSource()
                                         : languageOf(uri) != Language::Ir;
}

Task<> View::load(Cancellation &cancellation, Progress *progress) {
  if (snapshot.document)
    co_return;
  snapshot = co_await std::move(loading);
  if (!snapshot.document->isSource())
    co_return;
  requireCurrent();
  Cancellation unwanted;
  const auto cancelled = cancellation.onCancel([&] { unwanted.cancel(); });
  const auto edited = snapshot.document->onNewVersion([&] { unwanted.cancel(); });
  CompileOrder order{documentName(documentUri), snapshot, openBuffers(session),
                     compileOptionsOf(session), session.editor.settings.scope != Scope::Function};
  try {
    Task<std::shared_ptr<Compilation>> compiling =
        compile(session, std::move(order), unwanted, progress);
    snapshot.compilation = co_await std::move(compiling);
    // They are compiled in the background, with `file` scope.
    if (const auto all = snapshot.compilation->withAllInstances;
        all && all->inputs.areCurrent(openBuffers(session)))
      snapshot.compilation = all;
    else
      snapshot.compilation->withAllInstances = nullptr;
  } catch (const RpcError &) {
    requireCurrent();
    throw;
  }
}

Task<Findings> View::ask(QuestionKind kind, Selection selection, Request &request) {
  co_await load(request.cancellation);
  const Settings given = session.editor.settings;
  const Settings fallback = withoutLlvmNames(given, kind);
  std::string fault;
  try {
    co_return co_await askUnder(given, kind, selection, request);
  } catch (const BadQuestion &error) {
    if (Json(fallback) == Json(given))
      throw;
    fault = error.what();
  }
  Findings findings = co_await askUnder(fallback, kind, selection, request);
  if (Json(session.editor.settings) == Json(given)) {
    session.editor.settings = fallback;
    warnOfBadSetting(session, fault);
  }
  co_return findings;
}

Question View::questionUnder(const Settings &settings, QuestionKind kind) {
  // A hover asks for costs, and takes its proofs from that answer.
  Question question{.kind = kind,
                    .limits = settings.limits,
                    .explain = kind == QuestionKind::ExpansionCost,
                    .checks = kind == QuestionKind::Loops && settings.audit.enabled};
  if (isAboutCost(kind)) {
    question.budget = settings.budget;
    question.target = ifSet(settings.target);
    question.cpu = ifSet(settings.cpu);
  }
  return question;
}

Task<Findings> View::askUnder(const Settings &settings, QuestionKind kind,
                              const Selection &selection, Request &request) {
  Question question = questionUnder(settings, kind);
  Subject subject{documentUri, snapshot, settings.deadline,
                  scopeAtHand(session, documentUri, snapshot)};
  if (kind == QuestionKind::Loops && !settings.coverage.empty()) {
    Task<std::shared_ptr<const CoverageData>> reading = coverageFor(session, settings.coverage);
    subject.coverage = co_await std::move(reading);
  }
  Task<Findings> asked =
      consult(session, std::move(subject), selection, std::move(question), request);
  Findings findings = co_await std::move(asked);
  requireCurrent();
  co_return findings;
}

void View::requireCurrent() const {
  if (!isCurrent())
    throw RpcError(ErrorCode::ContentModified, "the document has changed");
}

bool View::isCurrent() const {
  const auto open = session.documents.find(documentName(documentUri));
  if (open == session.documents.end())
    return !snapshot.version; // Only a file on disk has none.
  return open->second == snapshot.document && snapshot.document->isCurrent(snapshot);
}

} // namespace scevd
