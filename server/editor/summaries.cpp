// Document symbols and code lenses: the loops of a file, function by function.

#include "protocol/text/labels.h"
#include "server/editor/features.h"
#include "server/editor/markup.h"
#include "server/editor/work.h"

#include <span>

namespace scevd {
namespace {

constexpr std::size_t longestLabel = 60;

std::string labelOf(const Loop &loop) {
  return shortened(countLabel(loop.tripCount), longestLabel) + conditionMark(loop.tripCount);
}

/// LSP forbids a blank name.
std::string visibleName(const std::string &name) {
  return name.find_first_not_of(" \t\r\n") == std::string::npos ? '"' + name + '"' : name;
}

struct Summary {
  const AskedFunction *function;
  std::vector<Loop> loops;
};

/// The functions with their loops. A template's instances count as one function.
std::vector<Summary> summariesOf(const Findings &findings) {
  std::vector<Summary> summaries;
  std::map<Position, std::size_t> byHead;
  for (const AskedFunction &function : findings.functions) {
    const auto [place, isNew] = byHead.try_emplace(function.head.start, summaries.size());
    if (isNew)
      summaries.push_back({&function});
    std::ranges::copy(std::span(findings.answer.loops).subspan(function.firstLoop, function.loops),
                      std::back_inserter(summaries[place->second].loops));
  }
  return summaries;
}

/// "1 loop: × 100", or "3 loops: 2 exact, 1 unknown".
std::string summaryOf(std::span<const Loop> loops) {
  if (loops.size() <= 1)
    return loops.empty() ? "" : "1 loop: " + labelOf(loops[0]);
  std::string summary = std::to_string(loops.size()) + " loops";
  const char *separator = ": ";
  for (const std::string_view word : gradeNames)
    if (const auto count = std::ranges::count(loops, word, gradeOf); count > 0)
      summary.append(std::exchange(separator, ", ") + std::to_string(count) + " ").append(word);
  return summary;
}

/// LSP wants a symbol's range to hold its children's, and an IR loop's blocks may lie anywhere.
void addLoops(DocumentSymbol &parent, const std::optional<std::string> &id,
              std::span<const Loop> loops, std::uint32_t kind) {
  for (const Loop &loop : loops) {
    if (loop.parent != id || !loop.range || !loop.head)
      continue;
    DocumentSymbol symbol{loop.label, labelOf(loop), kind, *loop.range, *loop.head};
    addLoops(symbol, loop.id, loops, kind);
    parent.range = {std::min(parent.range.start, symbol.range.start),
                    std::max(parent.range.end, symbol.range.end)};
    parent.children.push_back(std::move(symbol));
  }
}

void flatten(const std::vector<DocumentSymbol> &tree, const std::string &uri,
             const std::string &container, std::vector<SymbolInformation> &list) {
  for (const DocumentSymbol &symbol : tree) {
    const std::string name = container.empty() ? symbol.name : symbol.name + " " + symbol.detail;
    list.push_back({name, symbol.kind, {uri, symbol.range}, container});
    flatten(symbol.children, uri, symbol.name, list);
  }
}

Task<RawJson> symbolsOf(View view, Request &request) {
  const Selection everything;
  const Findings findings = co_await view.ask(QuestionKind::Loops, everything, request);
  const EditorSupport &support = view.session.editor.support;
  std::vector<DocumentSymbol> tree;
  for (const auto &[function, loops] : summariesOf(findings)) {
    tree.push_back({visibleName(function->name), summaryOf(loops), DocumentSymbol::Function,
                    function->range, function->head});
    addLoops(tree.back(), std::nullopt, loops,
             support.operatorSymbols ? DocumentSymbol::Operator : DocumentSymbol::Function);
  }
  std::vector<SymbolInformation> list;
  if (!support.symbolTree)
    flatten(tree, view.uri(), "", list);
  RawJson json{serialize(support.symbolTree ? Json(tree) : Json(list))};
  co_return json;
}

Task<RawJson> noSymbols() {
  RawJson json{"[]"};
  co_return json;
}

Task<std::vector<CodeLens>> lensesOf(View view, Request &request) {
  std::vector<CodeLens> lenses;
  if (!view.session.editor.settings.codeLens)
    co_return lenses;
  const Selection everything;
  const Findings findings = co_await view.ask(QuestionKind::Loops, everything, request);
  for (const auto &[function, loops] : summariesOf(findings))
    if (!loops.empty())
      lenses.push_back({function->head, {summaryOf(loops)}});
  std::ranges::move(workLenses(view), std::back_inserter(lenses));
  co_return lenses;
}

} // namespace

Task<RawJson> documentSymbols(Session &session, const FeatureParams &params, Request &request) {
  return isSource(session, params.textDocument.uri) ? noSymbols()
                                                    : loopSymbols(session, params, request);
}

Task<RawJson> loopSymbols(Session &session, const FeatureParams &params, Request &request) {
  return symbolsOf(View(session, params.textDocument.uri), request);
}

Task<std::vector<CodeLens>> codeLenses(Session &session, const FeatureParams &params,
                                       Request &request) {
  return lensesOf(View(session, params.textDocument.uri), request);
}

} // namespace scevd
