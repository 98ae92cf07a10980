#include "protocol/text/labels.h"
#include "protocol/text/remark_labels.h"
#include "server/editor/features.h"
#include "server/editor/hover_text.h"
#include "server/editor/remarks.h"

namespace scevd {
namespace {

bool isWanted(const TripCount &count, const HintSettings &settings) {
  return (count.likely && settings.likely) ||
         std::array{settings.unknown, settings.exact, settings.bounded,
                    settings.endless}[static_cast<std::size_t>(count.kind)];
}

Loop withoutLikely(Loop loop) {
  loop.tripCount.likely.reset();
  loop.total.likely.reset();
  return loop;
}

/// A total that does not fit is left to the tooltip.
std::string totalMark(const Loop &loop, const HintSettings &settings) {
  const std::string total = settings.totals ? totalLabel(loop) : "";
  const bool isConditional = std::ranges::any_of(loop.total.assumptions, isLiveCondition);
  if (total.empty() || shortened(total, settings.maxLength + std::size("total")) != total)
    return "";
  return " · " + total + (isConditional ? " if …" : "");
}

std::string furtherMarks(const Loop &loop, const View &view) {
  const Remark *remark =
      view.session.editor.settings.hints.optimiser ? remarkOn(view, loop) : nullptr;
  std::string marks;
  for (const std::string &mark :
       {loop.role ? roleLabel(*loop.role) : "", remark != nullptr ? fateLabel(*remark) : "",
        loop.measured ? measuredLabel(*loop.measured) : ""})
    marks += mark.empty() ? "" : " · " + mark;
  return marks;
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

/// One hint for the loops that share a head: a template's instances, or the loops of a macro.
InlayHint hintFor(const std::vector<const Loop *> &loops, Position position,
                  const Instances &instances, const View &view) {
  const EditorState &editor = view.session.editor;
  constexpr std::size_t mostLabels = 4;
  std::vector<std::string> labels;
  Markup tooltip(editor.support.markdown);
  for (const Loop *loop : loops) {
    const HintSettings &settings = editor.settings.hints;
    const Loop shown = settings.likely ? *loop : withoutLikely(*loop);
    const std::string whole = countLabel(shown.tripCount);
    const std::string brief = shortened(whole, settings.maxLength);
    const std::string label = brief + conditionMark(loop->tripCount) +
                              (restsOnDeclared(loop->tripCount.assumptions) ? " (declared)" : "") +
                              totalMark(shown, settings) + furtherMarks(*loop, view);
    if (std::ranges::count(labels, label) == 0 || !instances.contains(loop->id))
      labels.push_back(label);
    if (loops.size() > 1)
      writeOwner(tooltip, *loop, instances);
    if (brief != whole)
      tooltip.paragraph().code(whole);
    writeCount(tooltip, *loop);
  }
  std::string label = labels.front();
  for (std::size_t i = 1; i < std::min(labels.size(), mostLabels); ++i)
    label += " | " + labels[i];
  return {position, label + (labels.size() > mostLabels ? " | …" : ""), tooltip.content()};
}

Task<std::vector<InlayHint>> hintsIn(View view, Range range, Request &request) {
  const Selection visible{.lines = range};
  const Findings findings = co_await view.ask(QuestionKind::Loops, visible, request);
  const EditorState &editor = view.session.editor;
  std::map<Position, std::vector<const Loop *>> byPlace;
  for (const Loop &loop : findings.answer.loops)
    if (loop.head && range.start <= loop.head->end && loop.head->end <= range.end)
      byPlace[loop.head->end].push_back(&loop);
  if (!byPlace.empty())
    noteLookedAt(view, *byPlace.begin()->second.front());
  // A hint that left out one instance's count would pass for the count of all.
  const auto hasWantedKind = [&](const Loop *loop) {
    return isWanted(loop->tripCount, editor.settings.hints) || !furtherMarks(*loop, view).empty();
  };
  std::vector<InlayHint> hints;
  for (const auto &[position, loops] : byPlace)
    if (std::ranges::any_of(loops, hasWantedKind))
      hints.push_back(hintFor(loops, position, findings.instances, view));
  refreshOncePerVersion(view);
  co_return hints;
}

} // namespace

Task<std::vector<InlayHint>> inlayHints(Session &session, const FeatureParams &params,
                                        Request &request) {
  noteUse(session, params.textDocument.uri);
  return hintsIn(View(session, params.textDocument.uri), params.range, request);
}

} // namespace scevd
