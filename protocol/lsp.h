#pragma once

// The parts of LSP's own messages that scevd reads and writes.

#include "protocol/queries.h"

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

struct InitializeParams {
  ClientCapabilities capabilities;
};

struct TextDocumentSyncOptions {
  bool openClose = true;
  /// Incremental.
  std::uint32_t change = 2;
};

struct ServerCapabilities {
  std::string positionEncoding = "utf-16";
  TextDocumentSyncOptions textDocumentSync;
};

struct InitializeResult {
  ServerCapabilities capabilities;
  ServerInfo serverInfo;
};

/// `text` is empty except in `didOpen`.
struct TextDocumentItem {
  std::string uri;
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

SCEVD_DECLARE_JSON(InitializeParams);
SCEVD_DECLARE_JSON(InitializeResult);
SCEVD_DECLARE_JSON(DidOpenParams);
SCEVD_DECLARE_JSON(DidChangeParams);
SCEVD_DECLARE_JSON(DidCloseParams);

} // namespace scevd
