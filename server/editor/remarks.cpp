#include "server/editor/remarks.h"

#include "server/editor/background.h"
#include "server/editor/features.h"
#include "server/optimiser/running.h"

namespace scevd {
namespace {

using FileRemarks = EditorState::FileRemarks;

/// The lines of the functions nearest to the focus, if the file has more than that many.
std::optional<Range> linesAround(const CompiledSource &source, std::uint32_t focus) {
  constexpr std::ptrdiff_t mostFunctions = 64;
  const std::vector<SourceFunction> &all = source.functions;
  if (std::ssize(all) <= mostFunctions)
    return std::nullopt;
  const auto next = std::ranges::upper_bound(
      all, focus, {}, [](const SourceFunction &each) { return each.range.start.line; });
  const auto first = all.begin() + std::clamp(next - all.begin() - (mostFunctions / 2),
                                              std::ptrdiff_t{0}, std::ssize(all) - mostFunctions);
  return Range{first->range.start, first[mostFunctions - 1].range.end};
}

void moveTo(std::uint32_t line, OptimisedFunction &function) {
  const auto move = [&](std::optional<Range> &range) {
    if (range)
      range->start.line = range->end.line = range->start.line + line - function.line;
  };
  for (OptimisedLoop &loop : function.loops) {
    move(loop.remark.range);
    for (Missed &missed : loop.remark.missed)
      move(missed.range);
    for (Reload &reload : loop.remark.reloads)
      move(reload.range);
  }
  function.line = line;
}

Task<FileRemarks> findRemarks(Session &session, std::string uri, Request &request) {
  View view(session, uri);
  co_await view.load(request.cancellation);
  FileRemarks found;
  if (!session.editor.files.contains(uri))
    co_return found;
  const EditorState::OpenFile &file = session.editor.files.at(uri);
  std::vector<OptimisedFunction> known = file.optimised;
  const Selection nearby{.lines = linesAround(view.compilation()->result, file.focus)};
  const Findings findings = co_await view.ask(QuestionKind::Loops, nearby, request);
  if (findings.answer.loops.empty() ||
      std::ranges::count(findings.answer.problems, Code::CompileError, &Problem::code) > 0)
    co_return found;

  OptimiserTask task{.alone = functionsOf(findings)};
  for (const OptimisedFunction &function : known)
    task.known.push_back(function.key);
  Task<std::shared_ptr<Compilation>> running =
      optimise(session, uri, view.subject(), compileOptionsOf(session), std::move(task),
               request.cancellation, nullptr);
  const std::shared_ptr<Compilation> done = co_await std::move(running);
  std::vector<OptimisedFunction> functions = done->result.optimised.functions;
  for (OptimisedFunction &function : functions) {
    const auto same = std::ranges::find(known, function.key, &OptimisedFunction::key);
    if (same == known.end()) {
      ++session.services.units.counters.optimised;
      continue;
    }
    moveTo(function.line, *same);
    function.loops = same->loops;
  }
  if (!hasRun(*done))
    co_return found;
  Matched matched = match(findings, functions, view.text(), session.encoding);
  found = {std::move(matched.remarks), done->result.optimised.notes};
  if (const auto open = session.editor.files.find(uri); open != session.editor.files.end())
    open->second.optimised = std::move(functions);
  co_return found;
}

void announceRemarks(Session &session, const std::string &uri, const FileRemarks &found) {
  if (session.editor.settings.hints.optimiser && !found.remarks.empty())
    refreshHintsAndLenses(session);
  if (std::ranges::any_of(found.remarks, [](const Remark &each) { return !each.reloads.empty(); }))
    scheduleDiagnostics(session, uri);
}

} // namespace

const FileRemarks &remarksAtHand(const View &view, bool starts) {
  // It waits longer than work does.
  static constexpr Background<FileRemarks> remarks{&EditorState::OpenFile::remarks,
                                                   std::chrono::milliseconds(900), findRemarks,
                                                   announceRemarks};
  return remarks.atHand(view, starts && view.session.editor.settings.optimiser);
}

void noteLookedAt(const View &view, const Loop &loop) {
  const auto file = view.session.editor.files.find(view.uri());
  if (file == view.session.editor.files.end() || !view.compilation() || !loop.head)
    return;
  EditorState::OpenFile &open = file->second;
  if (const std::optional<Range> covered = linesAround(view.compilation()->result, open.focus);
      covered && !covered->contains(loop.head->start)) {
    open.focus = loop.head->start.line;
    open.remarks = nullptr;
  }
}

const Remark *remarkOn(const View &view, const Loop &loop) {
  const std::vector<Remark> &all = remarksAtHand(view).remarks;
  const auto found = std::ranges::find(all, loop.id, &Remark::loop);
  return found != all.end() ? &*found : nullptr;
}

std::vector<Diagnostic> reloadHints(const View &view, bool starts) {
  std::vector<Diagnostic> hints;
  for (const Remark &remark : remarksAtHand(view, starts).remarks)
    for (const Reload &reload : remark.reloads)
      if (reload.range && std::ranges::count(hints, *reload.range, &Diagnostic::range) == 0)
        hints.push_back({*reload.range, Diagnostic::Hint, "reloaded",
                         std::string(reload.kind == "bound" ? "This bound" : "This base pointer") +
                             " is read again on every trip, since a store in the loop may change "
                             "it. That keeps the loop from being vectorised."});
  return hints;
}

Task<Matched> optimiseNow(Session &session, std::string uri, Snapshot text,
                          const Findings &findings, bool costs, Cancellation &cancellation) {
  OptimiserTask task{.alone = functionsOf(findings)};
  if (costs) {
    task.costed = *task.alone;
    task.costing = View::questionUnder(session.editor.settings, QuestionKind::ExpansionCost);
  }
  Task<std::shared_ptr<Compilation>> running =
      optimise(session, std::move(uri), text, compileOptionsOf(session), std::move(task),
               cancellation, nullptr);
  const std::shared_ptr<Compilation> done = co_await std::move(running);
  Matched matched;
  if (hasRun(*done))
    matched = match(findings, done->result.optimised.functions, *text.outline, session.encoding);
  co_return matched;
}

} // namespace scevd
