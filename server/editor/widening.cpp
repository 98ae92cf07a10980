#include "server/editor/widening.h"

#include "protocol/rpc_error.h"
#include "server/compiling/other_includers.h"
#include "server/documents/sync.h"
#include "server/editor/features.h"
#include "server/editor/view.h"
#include "server/queries/scopes.h"

namespace scevd {
namespace {

using Widening = EditorState::Widening;

constexpr std::chrono::milliseconds typingPause{300};

/// Holds no text while it pauses, so that an edit need not copy the outline.
Task<> widenLater(Session &session, std::string uri, std::shared_ptr<Document> document,
                  std::shared_ptr<Compilation> compilation, std::weak_ptr<Widening> wanted,
                  Request &request) {
  const auto edited = document->onNewVersion([&request] { request.cancellation.cancel(); });
  co_await sleepFor(typingPause);
  Snapshot text = document->snapshot();
  if (request.cancellation.requested() || wanted.expired() ||
      wanted.lock()->version != text.version)
    co_return;
  text.compilation = std::move(compilation);
  const Program none;
  try {
    const std::shared_ptr<Compilation> first = text.compilation;
    const bool lacksInstances =
        first && !first->result.otherIncluders.empty() && !first->withAllInstances;
    if (lacksInstances) {
      const CompileOrder order{documentName(uri), text, openBuffers(session),
                               compileOptionsOf(session)};
      co_await withAllInstances(session, order, first, request.cancellation);
    }
    Task<WiderScope> widening =
        widenScope(session, std::move(text), none, session.editor.settings.deadline, request);
    const WiderScope wider = co_await std::move(widening);
    if (wanted.expired() ||
        (!lacksInstances && wider.problems.empty() && (!wider.ofFile || wider.ofFile->empty())))
      co_return;
    wanted.lock()->wider = wider;
  } catch (const RpcError &) {
    co_return; // It was cancelled.
  }
  refreshHintsAndLenses(session);
  scheduleDiagnostics(session, uri);
}

} // namespace

WiderScope scopeAtHand(Session &session, const std::string &uri, const Snapshot &text) {
  const auto file = session.editor.files.find(uri);
  if (session.editor.settings.scope == Scope::Function || file == session.editor.files.end() ||
      !text.document->isCurrent(text))
    return {};
  const std::uint64_t serial = text.compilation ? text.compilation->serial : 0;
  std::shared_ptr<Widening> &widening = file->second.widening;
  if (!widening || widening->version != text.version || widening->compilation != serial) {
    widening = std::make_shared<Widening>(Widening{text.version, serial});
    session.client.inBackground([&session, uri, document = text.document,
                                 compilation = text.compilation,
                                 wanted = std::weak_ptr(widening)](Request &request) {
      return widenLater(session, uri, document, compilation, wanted, request);
    });
  }
  return widening->wider;
}

} // namespace scevd
