// Quick fixes. Each remedy is applied to a document of its own, which is compiled and analysed.

#include "protocol/text/labels.h"
#include "server/compiling/compiler.h"
#include "server/documents/sync.h"
#include "server/editor/fact_actions.h"
#include "server/editor/features.h"
#include "server/editor/view.h"
#include "server/queries/queries.h"

#include <ranges>

namespace scevd {
namespace {

/// Higher is better. Any count beats none, and then a count without a condition beats one with.
int rankOf(const TripCount &count) {
  if (count.kind != CountKind::Exact && count.kind != CountKind::Bounded)
    return 0;
  const bool isExact = count.kind == CountKind::Exact;
  return (conditionMark(count).empty() ? 3 : 1) + (isExact ? 1 : 0);
}

/// The loops that share a head: a template's instances.
std::vector<const Loop *> loopsAt(Range head, const Answer &answer) {
  std::vector<const Loop *> loops;
  for (const Loop &loop : answer.loops)
    if (loop.head == head)
      loops.push_back(&loop);
  return loops;
}

/// The loop with this id, or the one that stands for it among a template's instances.
const Loop *loopWithId(std::string id, const Findings &findings) {
  for (const auto &[listed, instances] : findings.instances)
    if (std::ranges::any_of(instances, [&](const auto &each) { return each.id == id; }))
      id = listed;
  const auto found = std::ranges::find(findings.answer.loops, id, &Loop::id);
  return found == findings.answer.loops.end() ? nullptr : &*found;
}

class Trials {
public:
  Trials(View &view, Language language, const Findings &before, Cancellation &unwanted,
         Request &request)
      : view(view), session(view.session), language(language), before(before), unwanted(unwanted),
        request(request) {}

  /// Of the remedies of one kind, the first that helps is offered.
  Task<> offerFor(const Loop &loop, std::vector<CodeAction> &actions) {
    std::optional<Code> offered;
    for (const Remedy &remedy : loop.remedies) {
      if (remedy.code == offered)
        continue;
      const Findings after = co_await analyseWith(remedy, *loop.head);
      const TripCount *count = gain(*loop.head, after);
      if (count == nullptr)
        continue;
      offered = remedy.code;
      CodeAction &action = actions.emplace_back();
      action.title = remedy.title + ": " + countLabel(*count) + conditionMark(*count) +
                     " (assumes that " + remedy.assumes + ")";
      action.edit.changes[view.uri()] = remedy.edits;
    }
  }

private:
  Task<Findings> analyseWith(const Remedy &remedy, Range head) {
    const auto trial = std::make_shared<Document>(session.services.units, language);
    trial->replaceAll(std::make_shared<Outline>(view.text()));
    for (const TextEdit &edit : remedy.edits | std::views::reverse)
      trial->edit(edit.range, edit.newText, session.encoding);

    Snapshot snapshot = trial->snapshot();
    CompileOrder order{documentName(view.uri()), snapshot, openBuffers(session),
                       compileOptionsOf(session)};
    Task<std::shared_ptr<Compilation>> compiling =
        compile(session, std::move(order), unwanted, &request.progress);
    snapshot.compilation = co_await std::move(compiling);

    const Settings &settings = session.editor.settings;
    Subject subject{view.uri(), snapshot, settings.deadline};
    Selection selection{.lines = head};
    Question question{.limits = settings.limits};
    Task<Findings> asked =
        consult(session, std::move(subject), std::move(selection), std::move(question), request);
    Findings findings = co_await std::move(asked);
    unwanted.throwIfRequested();
    co_return findings;
  }

  /// The new count, if it is better in one instance, worse in none, and the change broke nothing.
  [[nodiscard]] const TripCount *gain(Range head, const Findings &after) const {
    if (after.answer.problems.size() > before.answer.problems.size())
      return nullptr;
    const TripCount *gained = nullptr;
    for (const Loop *old : loopsAt(head, before.answer)) {
      const Loop *now = loopWithId(old->id, after);
      if (now == nullptr || rankOf(now->tripCount) < rankOf(old->tripCount))
        return nullptr;
      if (gained == nullptr && rankOf(now->tripCount) > rankOf(old->tripCount))
        gained = &now->tripCount;
    }
    return gained;
  }

  View &view;
  Session &session;
  Language language;
  const Findings &before;
  Cancellation &unwanted;
  Request &request;
};

/// The loops with remedies whose heads share a line with the range, once for each head.
std::vector<const Loop *> loopsToMend(const Answer &answer, Range range) {
  constexpr std::size_t mostLoops = 4;
  std::vector<const Loop *> loops;
  for (const Loop &loop : answer.loops)
    if (!loop.remedies.empty() && loop.head && loop.head->start.line <= range.end.line &&
        range.start.line <= loop.head->end.line && loops.size() < mostLoops &&
        std::ranges::count(loops, loop.head, &Loop::head) == 0)
      loops.push_back(&loop);
  return loops;
}

/// A kind that is asked for stands for those below it too.
bool isWanted(std::string_view kind, const CodeActionContext &context) {
  return !context.only || context.only->empty() ||
         std::ranges::any_of(*context.only, [&](const std::string &each) {
           return kind == each || kind.starts_with(each + ".");
         });
}

/// `text` is that of an open source file, if there is anything to offer.
Task<RawJson> actionsIn(View view, Snapshot text, CodeActionParams params, Request &request) {
  const Range range = params.range;
  RawJson json{"[]"};
  if (!text.document)
    co_return json;
  const Selection selection{.lines = range};
  const Findings before = co_await view.ask(QuestionKind::Loops, selection, request);
  const std::vector<const Loop *> loops = loopsToMend(before.answer, range);
  std::vector<CodeAction> comments;
  if (isWanted(factActionKind, params.context))
    comments = factActions(view, before.answer, range);
  json.text = serialize(comments);
  if (loops.empty() || !isWanted("quickfix", params.context))
    co_return json;

  // Editors ask again at each move of the cursor.
  std::string key = "codeAction " + view.uri() + std::to_string(view.compilation()->serial) +
                    serialize(view.session.editor.settings) + json.text;
  for (const Loop *loop : loops)
    key += loop->id;
  if (const KeptResult *kept = text.document->findResult(text, key)) {
    json.text = kept->json;
    co_return json;
  }

  Cancellation unwanted;
  const auto cancelled = request.cancellation.onCancel([&] { unwanted.cancel(); });
  const auto edited = text.document->onNewVersion([&] { unwanted.cancel(); });
  std::vector<CodeAction> actions;
  Trials trials(view, text.document->language, before, unwanted, request);
  try {
    for (const Loop *loop : loops)
      co_await trials.offerFor(*loop, actions);
  } catch (const RpcError &) {
    if (!text.document->isCurrent(text))
      throw RpcError(ErrorCode::ContentModified, "the document has changed");
    throw;
  }
  std::ranges::move(comments, std::back_inserter(actions));
  json.text = serialize(actions);
  text.document->keepResult(text, std::move(key), json.text);
  co_return json;
}

} // namespace

Task<RawJson> codeActions(Session &session, const CodeActionParams &params, Request &request) {
  const std::string &uri = params.textDocument.uri;
  const auto open = session.documents.find(documentName(uri));
  const EditorSupport &support = session.editor.support;
  const bool wanted =
      (support.codeActionLiterals || !support.isEditor) &&
      (isWanted("quickfix", params.context) || isWanted(factActionKind, params.context)) &&
      open != session.documents.end() && open->second->isSource();
  return actionsIn(View(session, uri), wanted ? open->second->snapshot() : Snapshot(), params,
                   request);
}

} // namespace scevd
