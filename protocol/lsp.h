#pragma once

// The parts of LSP's own messages that scevd reads and writes.

#include "protocol/editor.h"

namespace scevd {

struct GeneralCapabilities {
  /// In the client's order of preference.
  std::vector<std::string> positionEncodings;
};

struct WindowCapabilities {
  bool workDoneProgress = false;
};

struct ClientCapabilities {
  GeneralCapabilities general;
  WindowCapabilities window;
};

struct WorkspaceFolder {
  std::string uri;
};

struct InitializeParams {
  ClientCapabilities capabilities;
  EditorSupport editor;
  std::string rootUri;
  std::vector<WorkspaceFolder> workspaceFolders;
  /// From `initializationOptions`: the client's own `CPATH` and the like.
  std::optional<std::map<std::string, std::string>> includePaths;
  /// Never null.
  std::shared_ptr<const Json> initializationOptions;
};

struct TextDocumentSyncOptions {
  bool openClose = true;
  /// Incremental.
  std::uint32_t change = 2;
  bool save = true;
};

struct CodeLensOptions {
  bool resolveProvider = false;
};

struct CodeActionOptions {
  std::vector<std::string> codeActionKinds{"quickfix", "refactor.rewrite"};
};

struct ServerCapabilities {
  std::string positionEncoding = "utf-16";
  TextDocumentSyncOptions textDocumentSync;
  bool hoverProvider = true;
  bool inlayHintProvider = true;
  bool documentSymbolProvider = true;
  CodeLensOptions codeLensProvider;
  CodeActionOptions codeActionProvider;
};

struct InitializeResult {
  ServerCapabilities capabilities;
  ServerInfo serverInfo;
};

/// `languageId` and `text` are empty except in `didOpen`.
struct TextDocumentItem {
  std::string uri;
  std::string languageId;
  std::int64_t version = 0;
  std::string text;
};

struct DidOpenParams {
  TextDocumentItem textDocument;
};

struct ContentChange {
  /// Absent for the whole text.
  std::optional<Range> range;
  std::string text;
};

struct DidChangeParams {
  TextDocumentItem textDocument;
  std::vector<ContentChange> contentChanges;
};

struct DidCloseParams {
  TextDocumentIdentifier textDocument;
};

void from_json(const Json &json, InitializeParams &value);
SCEVD_DECLARE_JSON(InitializeResult);
SCEVD_DECLARE_JSON(DidOpenParams);
SCEVD_DECLARE_JSON(DidChangeParams);
SCEVD_DECLARE_JSON(DidCloseParams);

} // namespace scevd
