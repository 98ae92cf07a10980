#include "protocol/text/labels.h"
#include "server/editor/features.h"
#include "server/editor/hover_text.h"
#include "server/editor/view.h"

namespace scevd {
namespace {

bool isWanted(CountKind kind, const HintSettings &settings) {
  return std::array{settings.unknown, settings.exact, settings.bounded,
                    settings.endless}[static_cast<std::size_t>(kind)];
}

Task<> refreshAfterReply(Peer &client) {
  co_await sleepFor(std::chrono::milliseconds(1));
  client.request("workspace/inlayHint/refresh", nullptr, {});
}

/// Beside a second server, Neovim may go on showing an old version's hints until it asks again.
void refreshOncePerVersion(View &view) {
  Session &session = view.session;
  const auto file = session.editor.files.find(view.uri());
  if (!session.editor.support.hintRefresh || file == session.editor.files.end() ||
      std::exchange(file->second.refreshed, view.version()) == view.version())
    return;
  session.client.inBackground([&session](Request &) { return refreshAfterReply(session.client); });
}

Task<std::vector<InlayHint>> hintsIn(View view, Range range, Request &request) {
  const Selection visible{.lines = range};
  const Findings findings = co_await view.ask(QuestionKind::Loops, visible, request);
  const EditorState &editor = view.session.editor;
  std::vector<InlayHint> hints;
  for (const Loop &loop : findings.answer.loops) {
    if (!loop.head || loop.head->end < range.start || range.end < loop.head->end ||
        !isWanted(loop.tripCount.kind, editor.settings.hints))
      continue;
    const std::string whole = countLabel(loop.tripCount);
    const std::string brief = shortened(whole, editor.settings.hints.maxLength);
    Markup tooltip(editor.support.markdown);
    if (brief != whole)
      tooltip.code(whole);
    writeCount(tooltip, loop);
    hints.push_back({loop.head->end, brief + conditionMark(loop.tripCount), tooltip.content()});
  }
  refreshOncePerVersion(view);
  co_return hints;
}

} // namespace

Task<std::vector<InlayHint>> inlayHints(Session &session, const FeatureParams &params,
                                        Request &request) {
  return hintsIn(View(session, params.textDocument.uri), params.range, request);
}

} // namespace scevd
