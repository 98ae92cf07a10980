#include "server/editor/work.h"

#include "protocol/text/labels.h"
#include "protocol/text/work_labels.h"
#include "server/documents/sync.h"
#include "server/editor/features.h"
#include "server/editor/hover_text.h"
#include "server/work/query.h"

#include <spdlog/spdlog.h>

namespace scevd {
namespace {

using FileWork = EditorState::FileWork;

/// Longer than the pause for `file` scope, which improves the hints and so goes first.
constexpr std::chrono::milliseconds typingPause{700};
constexpr std::size_t longestLabel = 80;

Task<> findLater(Session &session, std::string uri, std::shared_ptr<Document> document,
                 std::weak_ptr<FileWork> wanted, Request &request) {
  const auto edited = document->onNewVersion([&request] { request.cancellation.cancel(); });
  co_await sleepFor(typingPause);
  if (request.cancellation.requested() || wanted.expired() ||
      wanted.lock()->version != document->snapshot().version)
    co_return;
  const Settings &settings = session.editor.settings;
  const QueryParams params{.textDocument = {uri},
                           .scope = std::min(settings.scope, Scope::File),
                           .limits = settings.limits,
                           .deadline = settings.deadline,
                           .compile = compileOptionsOf(session)};
  WorkResult result;
  try {
    result = co_await findWorkInBackground(session, params, request);
  } catch (const std::runtime_error &error) {
    if (!request.cancellation.requested())
      spdlog::warn("no work for {}: {}", uri, error.what());
    co_return;
  }
  const std::shared_ptr<FileWork> work = wanted.lock();
  if (!work)
    co_return;
  work->functions = std::move(result.functions);
  if (session.editor.support.lensRefresh && !work->functions.empty())
    session.client.request("workspace/codeLens/refresh", nullptr, {});
  if (std::ranges::any_of(work->functions,
                          [](const FunctionWork &each) { return !each.warnings.empty(); }))
    scheduleDiagnostics(session, uri);
}

std::span<const FunctionWork> workAtHand(const View &view, bool starts = true) {
  Session &session = view.session;
  const auto file = session.editor.files.find(view.uri());
  const auto document = session.documents.find(documentName(view.uri()));
  if (!session.editor.settings.work || !view.compilation() || file == session.editor.files.end() ||
      document == session.documents.end() || document->second->snapshot().version != view.version())
    return {};
  std::shared_ptr<FileWork> &work = file->second.work;
  if (work && work->version == view.version() && work->compilation == view.compilation()->serial)
    return work->functions;
  if (!starts)
    return {};
  work = std::make_shared<FileWork>(FileWork{view.version(), view.compilation()->serial});
  session.client.inBackground([&session, uri = view.uri(), text = document->second,
                               wanted = std::weak_ptr(work)](Request &request) {
    return findLater(session, uri, text, wanted, request);
  });
  return {};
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
