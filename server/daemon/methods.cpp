#include "server/daemon/methods.h"

#include "protocol/endpoint.h"
#include "protocol/rpc_error.h"
#include "protocol/uri.h"
#include "server/documents/sync.h"
#include "server/editor/features.h"
#include "server/project/audit.h"
#include "server/project/files.h"
#include "server/queries/optimising.h"
#include "server/queries/queries.h"
#include "server/work/query.h"

namespace scevd {
namespace {

const std::filesystem::path directoryAtStart = programDirectory();

Json initialize(Session &session, InitializeParams params) {
  static const std::map<std::string, PositionEncoding> encodings{
      {"utf-8", PositionEncoding::Utf8},
      {"utf-16", PositionEncoding::Utf16},
      {"utf-32", PositionEncoding::Utf32}};
  InitializeResult result{.serverInfo = session.services.info};
  // Once moved, it can start no more workers. A client replaces a daemon of another build.
  if (programDirectory() != directoryAtStart)
    result.serverInfo.build += "+moved";
  for (std::string &offer : params.capabilities.general.positionEncodings)
    if (const auto known = encodings.find(offer); known != encodings.end()) {
      session.encoding = known->second;
      result.capabilities.positionEncoding = std::move(offer);
      break;
    }
  session.showsProgress = params.capabilities.window.workDoneProgress;
  for (const WorkspaceFolder &folder : params.workspaceFolders)
    if (const auto path = uriToPath(folder.uri))
      session.folders.push_back(*path);
  session.root = uriToPath(params.rootUri);
  if (!session.root && !session.folders.empty())
    session.root = session.folders.front();
  std::ranges::sort(session.folders, std::greater(),
                    [](const auto &folder) { return folder.native().size(); });
  if (!session.isRemote()) // They lie outside its root.
    session.includePaths = params.includePaths.value_or(session.services.includePaths);
  session.editor.support = params.editor;
  applySettings(session, *params.initializationOptions);
  session.phase = Session::Phase::Running;
  Json reply = result;
  if (session.isRemote()) {
    const auto &root = session.confinement->root();
    reply["root"] = root ? Json(pathToUri(*root)) : Json();
  }
  return reply;
}

std::nullptr_t shutDown(Session &session, NoParams /*params*/) {
  session.phase = Session::Phase::ShutDown;
  return nullptr;
}

/// Changes a document's text, and has it checked.
template <class Params, Task<> (*Change)(Session &, Params)>
Task<> changeAndCheck(Session &session, Params params) {
  const std::string uri = params.textDocument.uri;
  co_await Change(session, std::move(params));
  scheduleDiagnostics(session, uri);
  noteUse(session, uri);
  recheckOutdated(session);
}

Task<> close(Session &session, DidCloseParams params) {
  clearDiagnostics(session, params.textDocument.uri);
  co_await didClose(session, std::move(params));
  recheckOutdated(session);
}

Stats stats(Session &session, NoParams /*params*/) {
  Stats result = session.services.stats();
  if (session.isRemote())
    result.socket = result.logFile = result.diskCache = std::nullopt;
  return result;
}

std::nullptr_t stop(Session &session, NoParams /*params*/) {
  if (session.isRemote())
    throw RpcError(ErrorCode::Forbidden, "a remote client cannot stop the daemon");
  session.services.stop();
  return nullptr;
}

} // namespace

Router makeRouter() {
  Router router;
  router.request("initialize", initialize);
  router.request("shutdown", shutDown);
  router.notification("initialized", initialized);
  router.notification("workspace/didChangeConfiguration", didChangeConfiguration);
  router.notification("textDocument/didOpen", changeAndCheck<DidOpenParams, didOpen>);
  router.notification("textDocument/didChange", changeAndCheck<DidChangeParams, didChange>);
  router.notification("textDocument/didClose", close);
  router.notification("textDocument/didSave", filesChanged);
  router.notification("workspace/didChangeWatchedFiles", filesChanged);

  router.request("textDocument/hover", hover);
  router.request("textDocument/inlayHint", inlayHints);
  router.request("textDocument/documentSymbol", documentSymbols);
  router.request("textDocument/codeLens", codeLenses);
  router.request("textDocument/codeAction", codeActions);

  router.request("scev/loops", queryLoops);
  router.request("scev/exitValues", queryExitValues);
  router.request("scev/expansionCost", queryExpansionCost);
  router.request("scev/instructionCost", queryInstructionCost);
  router.request("scev/value", queryValue);
  router.request("scev/work", queryWork);
  router.request("scev/remarks", queryRemarks);
  router.request("scev/audit", auditing::audit);
  router.request("scev/files", listFiles);
  router.request("scev/includes", listIncludes);
  router.request("scev/symbols", loopSymbols);
  router.request("scev/stats", stats);
  router.request("scev/stop", stop);
  return router;
}

} // namespace scevd
