#include "protocol/lsp.h"

#include "protocol/json_fields.h"

namespace scevd {

SCEVD_DEFINE_JSON(GeneralCapabilities, positionEncodings)
SCEVD_DEFINE_JSON(WindowCapabilities, workDoneProgress)
SCEVD_DEFINE_JSON(ClientCapabilities, general, window)

SCEVD_DEFINE_JSON(WorkspaceFolder, uri)

void from_json(const Json &json, InitializeParams &value) {
  fields::expect(json.is_object(), "an object", json);
  fields::readMember(json, "capabilities", value.capabilities);
  fields::readMember(json, "rootUri", value.rootUri);
  fields::readMember(json, "workspaceFolders", value.workspaceFolders);
  value.editor = editorSupportIn(json.value("capabilities", Json::object()));
  value.initializationOptions = std::make_shared<Json>(json.value("initializationOptions", Json()));
  fields::readMember(*value.initializationOptions, "includePaths", value.includePaths);
}

SCEVD_DEFINE_JSON(CodeLensOptions, resolveProvider)
SCEVD_DEFINE_JSON(CodeActionOptions, codeActionKinds)
SCEVD_DEFINE_JSON(TextDocumentSyncOptions, openClose, change, save)
SCEVD_DEFINE_JSON(ServerCapabilities, positionEncoding, textDocumentSync, hoverProvider,
                  inlayHintProvider, documentSymbolProvider, codeLensProvider, codeActionProvider)
SCEVD_DEFINE_JSON(InitializeResult, capabilities, serverInfo)

SCEVD_DEFINE_JSON(TextDocumentItem, uri, languageId, version, text)
SCEVD_DEFINE_JSON(DidOpenParams, textDocument)
SCEVD_DEFINE_JSON(ContentChange, range, text)
SCEVD_DEFINE_JSON(DidChangeParams, textDocument, contentChanges)
SCEVD_DEFINE_JSON(DidCloseParams, textDocument)

} // namespace scevd
