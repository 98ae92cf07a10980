#include "server/editor/work.h"

#include "protocol/text/labels.h"
#include "protocol/text/work_labels.h"
#include "server/editor/background.h"
#include "server/editor/features.h"
#include "server/editor/hover_text.h"
#include "server/work/query.h"

namespace scevd {
namespace {

using FileWork = std::vector<FunctionWork>;

constexpr std::size_t longestLabel = 80;

Task<FileWork> findWork(Session &session, std::string uri, Request &request) {
  const Settings &settings = session.editor.settings;
  const QueryParams params{.textDocument = {std::move(uri)},
                           .scope = std::min(settings.scope, Scope::File),
                           .limits = settings.limits,
                           .deadline = settings.deadline,
                           .compile = compileOptionsOf(session)};
  WorkResult result = co_await findWorkInBackground(session, params, request);
  co_return std::move(result.functions);
}

void announceWork(Session &session, const std::string &uri, const FileWork &work) {
  if (session.editor.support.lensRefresh && !work.empty())
    session.client.request("workspace/codeLens/refresh", nullptr, {});
  if (std::ranges::any_of(work, [](const FunctionWork &each) { return !each.warnings.empty(); }))
    scheduleDiagnostics(session, uri);
}

std::span<const FunctionWork> workAtHand(const View &view, bool starts = true) {
  // It waits longer than `file` scope, which improves the hints and so goes first.
  static constexpr Background<FileWork> work{
      &EditorState::OpenFile::work, std::chrono::milliseconds(700), findWork, announceWork};
  return view.session.editor.settings.work ? work.atHand(view, starts)
                                           : std::span<const FunctionWork>();
}

/// Empty for a function that makes no trips.
std::string titleOf(const Work &work) {
  const std::optional<WorkEstimate> known = estimateOf(work);
  if (!known)
    return "work unknown · " + shortened(work.shape, longestLabel);
  if (known->max.constant == "0")
    return "";
  const bool isConditional = std::ranges::any_of(work.assumptions, isLiveCondition);
  return orderLabel(*known) + (known->isProved ? " · ≤ " : " · likely ≤ ") +
         shortened(known->max.text, longestLabel) +
         (known->max.constant == "1" ? " trip" : " trips") + (isConditional ? " if …" : "");
}

void findCall(const std::vector<WorkPart> &parts, Position position, const WorkPart *&best) {
  for (const WorkPart &part : parts) {
    if (part.kind != PartKind::Loop && part.range && part.range->contains(position) &&
        (best == nullptr || std::tie(part.range->start, best->range->end) >
                                std::tie(best->range->start, part.range->end)))
      best = &part;
    findCall(part.parts, position, best);
  }
}

} // namespace

std::vector<CodeLens> workLenses(const View &view) {
  // Of a template's instances, the one that is least known or grows fastest.
  const auto rankOf = [](const FunctionWork *function) {
    return std::pair(!estimateOf(function->work), weightOf(function->work));
  };
  std::map<Position, std::vector<const FunctionWork *>> instances;
  for (const FunctionWork &function : workAtHand(view))
    if (function.head)
      instances[function.head->start].push_back(&function);
  std::vector<CodeLens> lenses;
  for (const auto &[start, all] : instances) {
    const FunctionWork &heaviest = *std::ranges::max(all, {}, rankOf);
    if (const std::string title = titleOf(heaviest.work); !title.empty())
      lenses.push_back(
          {heaviest.head.value_or(Range()),
           {all.size() == 1 ? title
                            : title + " in " + shortened(heaviest.displayName, longestLabel)}});
  }
  return lenses;
}

std::vector<Diagnostic> workWarnings(const View &view, bool starts) {
  std::vector<Diagnostic> warnings;
  for (const FunctionWork &function : workAtHand(view, starts))
    for (const WorkWarning &warning : function.warnings)
      if (warning.range && std::ranges::count(warnings, *warning.range, &Diagnostic::range) == 0)
        warnings.push_back({*warning.range, Diagnostic::Warning,
                            std::string(spellingOf(warning.code)),
                            warning.text + " " + warning.cure});
  return warnings;
}

std::optional<Hover> describeCall(const View &view, Position position) {
  const WorkPart *call = nullptr;
  const FunctionWork *caller = nullptr;
  for (const FunctionWork &function : workAtHand(view)) {
    const WorkPart *before = call;
    findCall(function.parts, position, call);
    caller = call != before ? &function : caller;
  }
  if (caller == nullptr)
    return std::nullopt;
  Markup out(view.session.editor.support.markdown);
  writeCall(out, *call, caller->displayName);
  return Hover{out.content(), call->range};
}

} // namespace scevd
