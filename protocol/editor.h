#pragma once

// The LSP messages of the editor features, and scevd's settings.

#include "protocol/audit.h"

#include <memory>

namespace scevd {

struct HintSettings {
  bool exact = true;
  bool bounded = true;
  bool endless = true;
  bool unknown = false;
  bool likely = true;
  /// Whether an inner loop's hint adds its total.
  bool totals = true;
  /// Whether it adds what the optimiser did.
  bool optimiser = false;
  /// In characters. A longer hint is shortened.
  std::uint32_t maxLength = 32;
};

/// What a hover on C or C++ adds at its end.
struct HoverSettings {
  bool costs = false;
  bool flags = false;
};

/// The audit's findings, shown while typing.
struct LiveAudit : auditing::Policy {
  bool enabled = false;
};

/// The `scevd` section of an editor's configuration.
struct Settings {
  /// An editor names no program, so `Program` is answered as `File`.
  Scope scope = Scope::File;
  std::optional<std::uint32_t> budget;
  std::string target;
  std::string cpu;
  Limits limits;
  std::optional<double> deadline;
  /// For C and C++. An empty one is not set.
  std::vector<std::string> flags;
  std::string database;
  std::vector<std::string> allowedCompilers;
  std::optional<double> compileDeadline;
  HintSettings hints;
  HoverSettings hover;
  bool codeLens = true;
  /// The work of calls: in lenses, in hovers on calls, and as warnings.
  bool work = true;
  /// What the optimiser does: in hovers, as hints on reloads, and in the order of quick fixes.
  bool optimiser = true;
  /// A path. Empty if there is none.
  std::string coverage;
  bool foreignAnnotations = false;
  LiveAudit audit;
};

struct ConfigurationParams {
  /// The settings, or an object that has them under `scevd`. Null if the client wants to be asked.
  std::shared_ptr<const Json> settings;
};

/// Of hover, inlay hints, document symbols and code lenses. Each reads what it needs.
struct FeatureParams {
  TextDocumentIdentifier textDocument;
  Position position;
  Range range;
};

struct MarkupContent {
  std::string kind;
  std::string value;
};

struct Hover {
  MarkupContent contents;
  std::optional<Range> range;
};

struct InlayHint {
  Position position;
  std::string label;
  MarkupContent tooltip;
  bool paddingLeft = true;
};

struct Diagnostic {
  enum Severity : std::uint8_t { Error = 1, Warning, Information, Hint };

  Range range;
  std::uint32_t severity = Error;
  std::string code;
  std::string message;
  std::string source = "scevd";
};

struct DocumentSymbol {
  enum Kind : std::uint8_t { Function = 12, Operator = 25 };

  std::string name;
  std::string detail;
  std::uint32_t kind = Function;
  Range range;
  Range selectionRange;
  std::vector<DocumentSymbol> children;
};

struct Location {
  std::string uri;
  Range range;
};

/// A symbol for a client that shows no tree.
struct SymbolInformation {
  std::string name;
  std::uint32_t kind = DocumentSymbol::Function;
  Location location;
  std::string containerName;
};

struct Command {
  std::string title;
  std::string command;
};

struct CodeLens {
  Range range;
  Command command;
};

struct CodeActionContext {
  /// The kinds wanted; absent for all.
  std::optional<std::vector<std::string>> only;
};

struct CodeActionParams {
  TextDocumentIdentifier textDocument;
  Range range;
  CodeActionContext context;
};

struct WorkspaceEdit {
  /// By URI.
  std::map<std::string, std::vector<TextEdit>> changes;
};

struct CodeAction {
  std::string title;
  WorkspaceEdit edit;
  std::string kind = "quickfix";
};

SCEVD_DECLARE_JSON(HoverSettings);
SCEVD_DECLARE_JSON(Settings);
SCEVD_DECLARE_JSON(FeatureParams);
SCEVD_DECLARE_JSON(Hover);
SCEVD_DECLARE_JSON(InlayHint);
SCEVD_DECLARE_JSON(Diagnostic);
SCEVD_DECLARE_JSON(DocumentSymbol);
SCEVD_DECLARE_JSON(SymbolInformation);
SCEVD_DECLARE_JSON(CodeLens);
SCEVD_DECLARE_JSON(CodeActionParams);
SCEVD_DECLARE_JSON(CodeAction);
void from_json(const Json &json, ConfigurationParams &value);

/// What the client says that it can do.
struct EditorSupport {
  /// Scripts declare no `textDocument` capability, and are sent nothing unasked.
  bool isEditor = false;
  bool markdown = false;
  bool symbolTree = false;
  bool operatorSymbols = false;
  bool hintRefresh = false;
  bool lensRefresh = false;
  bool configuration = false;
  bool configurationRegistration = false;
  bool codeActionLiterals = false;
};

/// Reads LSP's `ClientCapabilities`.
EditorSupport editorSupportIn(const Json &capabilities);

} // namespace scevd
