#include "server/editor/fact_actions.h"

#include "server/project/verdict.h"

namespace scevd {

std::vector<CodeAction> factActions(const View &view, const Answer &answer, Range range) {
  const auto loop = std::ranges::find_if(answer.loops, [&](const Loop &each) {
    return each.head && each.head->start.line == range.start.line;
  });
  if (loop == answer.loops.end() || auditing::claimOf(*loop))
    return {};
  const LiveAudit &audit = view.session.editor.settings.audit;
  const auditing::Verdict verdict = auditing::judge(*loop, audit.enabled ? audit : LiveAudit());
  if (!verdict.rule)
    return {};

  const std::string_view line = view.text().line(range.start.line);
  const std::string indent(line.substr(0, line.find_first_not_of(" \t")));
  std::vector<CodeAction> actions;
  const auto offer = [&](const char *title, const char *verb) {
    CodeAction &action =
        actions.emplace_back(CodeAction{.title = title, .kind = std::string(factActionKind)});
    // An editor gives the line the ending that its file has.
    action.edit.changes[view.uri()] = {
        {auditing::startOfLine(range.start.line), indent + "// scevd: " + verb + " \n"}};
  };
  if (verdict.rule == auditing::Rule::Endless) {
    offer("Insert a comment that says why this loop is endless", "forever");
  } else {
    offer("Insert a comment that declares a bound", "bound");
    offer("Insert a comment that accepts this loop", "accept");
  }
  return actions;
}

} // namespace scevd
