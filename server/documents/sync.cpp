#include "server/documents/sync.h"

#include "protocol/rpc_error.h"
#include "protocol/uri.h"
#include "server/documents/file_kind.h"

namespace scevd {
namespace {

/// A longer text is outlined off the Asio thread.
constexpr std::size_t largeTextBytes = std::size_t{256} << 10;

Task<> replaceText(Document &document, std::string text) {
  std::shared_ptr<Outline> outline;
  const std::function<void()> scan = [&] { outline = std::make_shared<Outline>(std::move(text)); };
  if (text.size() < largeTextBytes)
    scan();
  else
    co_await offload(scan);
  document.replaceAll(std::move(outline));
}

Task<Snapshot> checked(std::string name, Snapshot snapshot) {
  requireIr(name, *snapshot.outline);
  co_return snapshot;
}

Task<Snapshot> loadChecked(DiskDocuments &files, std::string path) {
  Snapshot snapshot = co_await files.load(path);
  requireIr(path, *snapshot.outline);
  co_return snapshot;
}

} // namespace

Task<> didOpen(Session &session, DidOpenParams params) {
  std::shared_ptr<Document> &document = session.documents[documentName(params.textDocument.uri)];
  if (!document)
    document = std::make_shared<Document>(session.services.units);
  co_await replaceText(*document, std::move(params.textDocument.text));
  document->setVersion(params.textDocument.version);
}

Task<> didChange(Session &session, DidChangeParams params) {
  const auto open = session.documents.find(documentName(params.textDocument.uri));
  if (open == session.documents.end())
    throw RpcError(ErrorCode::InvalidParams, params.textDocument.uri + " is not open");
  Document &document = *open->second;
  for (ContentChange &change : params.contentChanges) {
    if (change.range)
      document.edit(*change.range, change.text, session.encoding);
    else
      co_await replaceText(document, std::move(change.text));
  }
  document.setVersion(params.textDocument.version);
}

Task<> didClose(Session &session, DidCloseParams params) {
  session.documents.erase(documentName(params.textDocument.uri));
  co_return;
}

std::string documentName(const std::string &uri) {
  const auto path = uriToPath(uri);
  return path ? path->string() : uri;
}

Task<Snapshot> snapshotOf(Session &session, const std::string &uri) {
  if (uri.empty())
    throw RpcError(ErrorCode::InvalidParams, "invalid params: textDocument.uri is missing");
  const std::string name = documentName(uri);
  if (const auto open = session.documents.find(name); open != session.documents.end())
    return checked(name, open->second->snapshot());
  if (name == uri)
    throw RpcError(ErrorCode::InvalidParams, uri + " is not open, and is not a local file: URI");
  return loadChecked(session.services.files, name);
}

} // namespace scevd
