#include "protocol/editor.h"

#include "protocol/answers_json.h"
#include "protocol/json_fields.h"

#include <algorithm>

namespace scevd {

SCEVD_DEFINE_JSON(HintSettings, exact, bounded, endless, unknown, likely, totals, optimiser,
                  maxLength)
SCEVD_DEFINE_JSON(HoverSettings, costs, flags)

static void to_json(Json &json, const LiveAudit &value) {
  auditing::to_json(json, value);
  json["enabled"] = value.enabled;
}

static void from_json(const Json &json, LiveAudit &value) {
  auditing::from_json(json, value);
  fields::readMember(json, "enabled", value.enabled);
}

SCEVD_DEFINE_JSON(Settings, scope, budget, target, cpu, limits, deadline, flags, database,
                  allowedCompilers, compileDeadline, hints, hover, codeLens, work, optimiser,
                  coverage, foreignAnnotations, audit)
SCEVD_DEFINE_JSON(FeatureParams, textDocument, position, range)
SCEVD_DEFINE_JSON(MarkupContent, kind, value)
SCEVD_DEFINE_JSON(Hover, contents, range)
SCEVD_DEFINE_JSON(InlayHint, position, label, tooltip, paddingLeft)
SCEVD_DEFINE_JSON(Diagnostic, range, severity, code, message, source)
SCEVD_DEFINE_JSON(DocumentSymbol, name, detail, kind, range, selectionRange, children)
SCEVD_DEFINE_JSON(Location, uri, range)
SCEVD_DEFINE_JSON(SymbolInformation, name, kind, location, containerName)
SCEVD_DEFINE_JSON(Command, title, command)
SCEVD_DEFINE_JSON(CodeLens, range, command)
SCEVD_DEFINE_JSON(CodeActionContext, only)
SCEVD_DEFINE_JSON(CodeActionParams, textDocument, range, context)
SCEVD_DEFINE_JSON(WorkspaceEdit, changes)
SCEVD_DEFINE_JSON(CodeAction, title, edit, kind)

void from_json(const Json &json, ConfigurationParams &value) {
  if (json.contains("settings") && json["settings"].is_object())
    value.settings = std::make_shared<Json>(json["settings"]);
}

EditorSupport editorSupportIn(const Json &capabilities) {
  const auto at = [&](const char *path) {
    const Json::json_pointer pointer(path);
    return capabilities.contains(pointer) ? capabilities[pointer] : Json();
  };
  const auto listed = [](const Json &list, const Json &wanted) {
    return list.is_array() && std::find(list.begin(), list.end(), wanted) != list.end();
  };
  const Json formats = at("/textDocument/hover/contentFormat");
  return {
      .isEditor = !at("/textDocument").empty(),
      .markdown = formats.is_array() && !formats.empty() && formats[0] == "markdown",
      .symbolTree = at("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
      .operatorSymbols = listed(at("/textDocument/documentSymbol/symbolKind/valueSet"),
                                static_cast<int>(DocumentSymbol::Operator)),
      .hintRefresh = at("/workspace/inlayHint/refreshSupport") == true,
      .lensRefresh = at("/workspace/codeLens/refreshSupport") == true,
      .configuration = at("/workspace/configuration") == true,
      .configurationRegistration =
          at("/workspace/didChangeConfiguration/dynamicRegistration") == true,
      .codeActionLiterals = at("/textDocument/codeAction/codeActionLiteralSupport").is_object()};
}

} // namespace scevd
