// Quick fixes. Each remedy is applied to a document of its own, which is compiled and analysed.

#include "protocol/text/labels.h"
#include "protocol/text/remark_labels.h"
#include "server/compiling/compiler.h"
#include "server/documents/sync.h"
#include "server/editor/fact_actions.h"
#include "server/editor/features.h"
#include "server/editor/remarks.h"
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

bool hasReloads(const View &view, const Loop &loop) {
  const Remark *remark = remarkOn(view, loop);
  return remark != nullptr && !remark->reloads.empty();
}

class Trials {
public:
  Trials(View &view, Language language, const Findings &before, Cancellation &unwanted,
         Request &request)
      : view(view), session(view.session), language(language), before(before), unwanted(unwanted),
        request(request) {}

  /// Of the remedies of one kind, the first that helps is offered. If a reload keeps the loop
  /// scalar, each is also optimised, and those that free it come first.
  Task<> offerFor(const Loop &loop, std::vector<CodeAction> &actions) {
    const bool isBlocked = hasReloads(view, loop);
    std::map<Code, Offer> offers;
    for (const Remedy &remedy : loop.remedies) {
      const auto earlier = offers.find(remedy.code);
      if (!(remedy.mayGiveCount || isBlocked) ||
          (earlier != offers.end() && (earlier->second.isFreeing || !isBlocked)))
        continue;
      const std::optional<Offer> offer = co_await tryOut(remedy, loop, isBlocked);
      if (offer && (offer->isFreeing || earlier == offers.end()))
        offers[remedy.code] = *offer;
    }
    for (const bool isFreeing : {true, false})
      for (const Remedy &remedy : loop.remedies)
        if (const auto offer = offers.find(remedy.code); offer != offers.end() &&
                                                         offer->second.remedy == &remedy &&
                                                         offer->second.isFreeing == isFreeing)
          actions.push_back({remedy.title + ": " + offer->second.result + " (assumes that " +
                                 remedy.assumes + ")",
                             {{{view.uri(), remedy.edits}}}});
  }

private:
  struct Offer {
    const Remedy *remedy = nullptr;
    std::string result;
    /// Whether the loop is then vectorised, or replaced by a call.
    bool isFreeing = false;
  };

  Task<std::optional<Offer>> tryOut(const Remedy &remedy, const Loop &loop, bool optimises) {
    Snapshot text;
    const Findings after = co_await analyseWith(remedy, loop.head.value(), text);
    const TripCount *count = remedy.mayGiveCount ? gain(loop.head.value(), after) : nullptr;
    const Loop *now = after.answer.problems.size() <= before.answer.problems.size()
                          ? loopWithId(loop.id, after)
                          : nullptr;
    Offer offer{&remedy};
    std::string fate;
    if (optimises && now != nullptr) {
      Task<Matched> optimising = optimiseNow(session, view.uri(), text, after, false, unwanted);
      const Matched matched = co_await std::move(optimising);
      if (const auto remark = std::ranges::find(matched.remarks, now->id, &Remark::loop);
          remark != matched.remarks.end()) {
        offer.isFreeing =
            (remark->vectorized && remark->vectorized->width > 1) || !remark->calls.empty();
        fate = offer.isFreeing ? ", " + fateLabel(*remark) : ", still not vectorised";
      }
      count = offer.isFreeing && count == nullptr ? &now->tripCount : count;
    }
    if (count == nullptr)
      co_return std::nullopt;
    offer.result = countLabel(*count) + conditionMark(*count) + fate;
    co_return offer;
  }

  /// Sets `snapshot` to the changed text.
  Task<Findings> analyseWith(const Remedy &remedy, Range head, Snapshot &snapshot) {
    const auto trial = std::make_shared<Document>(session.services.units, language);
    trial->replaceAll(std::make_shared<Outline>(view.text()));
    for (const TextEdit &edit : remedy.edits | std::views::reverse)
      trial->edit(edit.range, edit.newText, session.encoding);

    snapshot = trial->snapshot();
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

/// The loops with remedies whose heads or reloads share a line with the range, once for each head.
std::vector<const Loop *> loopsToMend(const View &view, const Answer &answer, Range range) {
  constexpr std::size_t mostLoops = 4;
  std::vector<const Loop *> loops;
  const auto isTouched = [&](const std::optional<Range> &other) {
    return other && other->start.line <= range.end.line && range.start.line <= other->end.line;
  };
  for (const Loop &loop : answer.loops) {
    const bool isBlocked = hasReloads(view, loop);
    const bool isMeant =
        isTouched(loop.head) || (isBlocked && std::ranges::any_of(remarkOn(view, loop)->reloads,
                                                                  isTouched, &Reload::range));
    if (isMeant && (isBlocked || std::ranges::any_of(loop.remedies, &Remedy::mayGiveCount)) &&
        loops.size() < mostLoops && std::ranges::count(loops, loop.head, &Loop::head) == 0)
      loops.push_back(&loop);
  }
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
  const std::vector<const Loop *> loops = loopsToMend(view, before.answer, range);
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
    key += loop->id + (hasReloads(view, *loop) ? " blocked" : "");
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
