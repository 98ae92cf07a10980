#include "server/documents/sync.h"

#include "protocol/limits.h"
#include "protocol/uri.h"
#include "server/documents/file_kind.h"
#include "server/documents/line_ends.h"
#include "server/rpc/message.h"

namespace scevd {
namespace {

/// A longer text is outlined off the Asio thread.
constexpr std::size_t largeTextBytes = std::size_t{256} << 10;

Task<> replaceText(Document &document, std::string text) {
  if (document.isSource() && hasLoneReturn(text)) {
    document.replaceAllAsTyped(std::move(text));
    co_return;
  }
  std::shared_ptr<Outline> outline;
  const std::function<void()> scan = [&] { outline = std::make_shared<Outline>(std::move(text)); };
  if (text.size() < largeTextBytes)
    scan();
  else
    co_await offload(scan);
  document.replaceAll(std::move(outline));
}

Task<Snapshot> atHand(Snapshot snapshot) { co_return snapshot; }

Task<Snapshot> checked(std::string name, Task<Snapshot> reading) {
  Snapshot snapshot = co_await std::move(reading);
  requireLanguage(name, *snapshot.outline, snapshot.document->language);
  co_return snapshot;
}

Document &openDocument(Session &session, const std::string &name, Language language) {
  if (session.documents.size() >= maxOpenDocuments && !session.documents.contains(name))
    throw RpcError(ErrorCode::RequestFailed, "this connection is at its limit of " +
                                                 std::to_string(maxOpenDocuments) +
                                                 " open documents");
  session.refused.erase(name);
  std::shared_ptr<Document> &document = session.documents[name];
  if (!document || document->language != language)
    document = std::make_shared<Document>(session.services.units, language);
  return *document;
}

} // namespace

// A notification has no reply, so the user is told, and so is each later question.
void loseDocument(Session &session, const std::string &uri, const std::string &cause) {
  constexpr int errorType = 1;
  const std::string name = documentName(uri);
  session.documents.erase(name);
  const std::string &why = session.refused[name] = "cannot hold " + name + ": " + cause;
  session.client.notify("window/showMessage", {{"type", errorType}, {"message", why}});
}

Task<> didOpen(Session &session, DidOpenParams params) {
  const std::string name = documentName(params.textDocument.uri);
  try {
    Document &document =
        openDocument(session, name, languageOf(name, params.textDocument.languageId));
    co_await replaceText(document, std::move(params.textDocument.text));
    document.setVersion(params.textDocument.version);
  } catch (const std::exception &) {
    loseDocument(session, params.textDocument.uri, currentError().what());
  }
}

Task<> didChange(Session &session, DidChangeParams params) {
  const std::string name = documentName(params.textDocument.uri);
  const auto open = session.documents.find(name);
  if (open == session.documents.end())
    throw RpcError(ErrorCode::InvalidParams, params.textDocument.uri + " is not open");
  Document &document = *open->second;
  try {
    for (ContentChange &change : params.contentChanges) {
      if (change.range)
        document.edit(*change.range, change.text, session.encoding);
      else
        co_await replaceText(document, std::move(change.text));
    }
    document.setVersion(params.textDocument.version);
  } catch (const std::exception &) {
    loseDocument(session, params.textDocument.uri, currentError().what());
  }
}

Task<> didClose(Session &session, DidCloseParams params) {
  const std::string name = documentName(params.textDocument.uri);
  session.documents.erase(name);
  session.refused.erase(name);
  co_return;
}

std::string documentName(const std::string &uri) {
  const auto path = uriToPath(uri);
  return path ? path->string() : uri;
}

Task<Snapshot> snapshotOf(Session &session, const std::string &uri) {
  return checked(documentName(uri), anyTextOf(session, uri));
}

Task<Snapshot> anyTextOf(Session &session, const std::string &uri) {
  if (uri.empty())
    throw RpcError(ErrorCode::InvalidParams, "invalid params: textDocument.uri is missing");
  const std::string name = documentName(uri);
  if (const auto open = session.documents.find(name); open != session.documents.end())
    return atHand(open->second->snapshot());
  if (const auto refused = session.refused.find(name); refused != session.refused.end())
    throw RpcError(ErrorCode::RequestFailed, refused->second);
  if (name == uri)
    throw RpcError(ErrorCode::InvalidParams, uri + " is not open, and is not a local file: URI");
  if (session.isRemote())
    session.confinement->require(name);
  return session.services.files.load(name);
}

} // namespace scevd
