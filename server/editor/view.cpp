#include "server/editor/view.h"

#include "server/documents/sync.h"
#include "server/queries/queries.h"

namespace scevd {
namespace {

std::optional<std::string> ifSet(const std::string &setting) {
  return setting.empty() ? std::nullopt : std::optional(setting);
}

/// What an editor has open is its language, however little of it is typed yet.
Task<Snapshot> textOf(Session &session, const std::string &uri) {
  const auto open = session.documents.find(documentName(uri));
  if (open == session.documents.end())
    return snapshotOf(session, uri);
  return [](Snapshot snapshot) -> Task<Snapshot> { co_return snapshot; }(open->second->snapshot());
}

} // namespace

View::View(Session &session, std::string uri)
    : session(session), documentUri(std::move(uri)), loading(textOf(session, documentUri)) {}

Task<Findings> View::ask(QuestionKind kind, Selection selection, Request &request) {
  if (!snapshot.document)
    snapshot = co_await std::move(loading);
  const Settings &settings = session.editor.settings;
  Question question{.kind = kind, .limits = settings.limits};
  if (kind == QuestionKind::ExpansionCost || kind == QuestionKind::InstructionCost) {
    question.budget = settings.budget;
    question.target = ifSet(settings.target);
    question.cpu = ifSet(settings.cpu);
  }
  Task<Findings> asked = consult(session, {documentUri, snapshot, settings.deadline},
                                 std::move(selection), std::move(question), request);
  Findings findings = co_await std::move(asked);
  if (!snapshot.document->isCurrent(snapshot))
    throw RpcError(ErrorCode::ContentModified, "the document has changed");
  co_return findings;
}

} // namespace scevd
