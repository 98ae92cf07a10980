#include "server/documents/sync.h"
#include "server/editor/features.h"
#include "server/editor/hover_text.h"
#include "server/editor/remarks.h"
#include "server/editor/work.h"

#include <spdlog/spdlog.h>

#include <ranges>

namespace scevd {
namespace {

/// Neovim and Helix show no server's hover until all have answered.
constexpr std::chrono::milliseconds patience{250};

constexpr std::size_t mostInstances = 6;

void writeOmission(Markup &out, std::size_t entries) {
  if (entries > mostInstances)
    out.paragraph().text("And " + std::to_string(entries - mostInstances) + " more.");
}

/// The exit values of the selected loops, and perhaps their costs.
Task<Answer> detailsOf(View &view, Selection selection, bool wantsCosts, Request &request) {
  Findings leaving = co_await view.ask(QuestionKind::ExitValues, selection, request);
  if (wantsCosts) {
    Findings costed = co_await view.ask(QuestionKind::ExpansionCost, selection, request);
    leaving.answer.expansions = std::move(costed.answer.expansions);
  }
  co_return std::move(leaving.answer);
}

/// The part of a loop that the position is on: its head or a back edge.
std::optional<Range> partAt(const Loop &loop, Position position) {
  if (loop.head && loop.head->contains(position))
    return loop.head;
  for (const Range &edge : loop.backEdges)
    if (edge.contains(position))
      return edge;
  return std::nullopt;
}

/// The word that a source loop starts with: its keyword, or the name of its macro.
Range keywordOf(const Loop &loop, const View &view) {
  const PositionEncoding encoding = view.session.encoding;
  const Position start = loop.head.value_or(Range()).start;
  Position end = toBytes(view.text(), start, encoding);
  const std::string_view line = view.text().line(end.line);
  while (end.character < line.size() &&
         (std::isalnum(static_cast<unsigned char>(line[end.character])) != 0 ||
          line[end.character] == '_'))
    ++end.character;
  return {start, fromBytes(view.text(), end, encoding)};
}

/// A variable that no loop holds is left to clangd.
Task<std::optional<Hover>> describeVariable(View &view, Position position, Request &request) {
  const Selection here{.position = position};
  Findings found = co_await view.ask(QuestionKind::Value, here, request);
  std::vector<ValueEvolution> &values = found.answer.values;
  std::erase_if(values, [](const ValueEvolution &value) { return !value.loop; });
  if (values.empty())
    co_return describeCall(view, position);
  Markup out(view.session.editor.support.markdown);
  for (ValueEvolution &value : values | std::views::take(mostInstances)) {
    if (const auto all = found.instances.find(*value.loop);
        values.size() > 1 && all != found.instances.end())
      for (const Instance &instance : all->second)
        if (instance.function == value.function)
          out.paragraph().text("In ").code(instance.displayName).text(":");
    value.llvm.reset();
    writeValue(out, value, nullptr);
  }
  writeOmission(out, values.size());
  co_return Hover{out.content()};
}

Task<std::optional<Hover>> describeSource(View &view, Position position, Request &request) {
  const Selection line{.lines = Range{position, position}};
  Findings found = co_await view.ask(QuestionKind::Loops, line, request);
  std::vector<Loop> &loops = found.answer.loops;
  std::erase_if(loops, [&](const Loop &loop) { return !keywordOf(loop, view).contains(position); });
  if (loops.empty())
    co_return co_await describeVariable(view, position, request);

  Markup out(view.session.editor.support.markdown);
  noteLookedAt(view, loops.front());
  const HoverSettings extras = view.session.editor.settings.hover;
  if (loops.size() == 1 && !found.instances.contains(loops.front().id)) {
    Answer details = co_await detailsOf(view, line, false, request);
    if (extras.costs) {
      Task<Matched> costing =
          optimiseNow(view.session, view.uri(), view.subject(), found, true, request.cancellation);
      Matched costed = co_await std::move(costing);
      details.expansions = std::move(costed.expansions);
    }
    loops.front().llvm.reset();
    writeLoop(out, loops.front(), details);
    writeRemark(out, remarkOn(view, loops.front()));
  } else {
    for (const Loop &loop : loops | std::views::take(mostInstances)) {
      writeOwner(out, loop, found.instances);
      writeCount(out, loop);
      writeRemark(out, remarkOn(view, loop));
    }
    writeOmission(out, loops.size());
  }
  for (const std::string &note : remarksAtHand(view).notes)
    out.paragraph().text(note);
  if (found.command && extras.flags)
    writeCommand(out, *found.command, documentName(view.uri()));
  co_return Hover{out.content(), keywordOf(loops.front(), view)};
}

Task<std::optional<Hover>> describeIr(View &view, Position position, Request &request) {
  Markup out(view.session.editor.support.markdown);
  const Selection here{.position = position};
  const Findings found = co_await view.ask(QuestionKind::Value, here, request);
  if (!found.answer.values.empty()) {
    const Findings costed = co_await view.ask(QuestionKind::InstructionCost, here, request);
    const Answer &cost = costed.answer;
    writeValue(out, found.answer.values.front(),
               cost.instructions.empty() ? nullptr : &cost.instructions.front());
    co_return Hover{out.content()};
  }

  const Selection line{.lines = Range{position, position}};
  const Findings loops = co_await view.ask(QuestionKind::Loops, line, request);
  for (const Loop &loop : loops.answer.loops) {
    const std::optional<Range> part = partAt(loop, position);
    if (!part)
      continue;
    const Answer details = co_await detailsOf(view, line, true, request);
    writeLoop(out, loop, details);
    co_return Hover{out.content(), part};
  }
  co_return std::nullopt;
}

using PendingText = std::shared_ptr<Future<std::string>>;

void settle(const PendingText &reply, std::string json) {
  if (!reply->peek())
    reply->set(std::move(json));
}

/// Goes on past the deadline, so that the next hover finds its answers waiting.
Task<> prepare(std::shared_ptr<View> view, Position position, PendingText reply, Request &request) {
  std::string json = "null";
  try {
    co_await view->load(request.cancellation);
    const auto describe = view->compilation() ? describeSource : describeIr;
    const std::optional<Hover> hover = co_await describe(*view, position, request);
    Json result = hover ? Json(*hover) : Json();
    if (hover && !hover->range)
      result.erase("range");
    json = serialize(result);
  } catch (const std::exception &error) {
    spdlog::debug("no hover: {}", error.what());
  }
  settle(reply, std::move(json));
}

Task<> giveUp(PendingText reply) {
  co_await sleepFor(patience);
  settle(reply, "null");
}

Task<RawJson> await(PendingText reply) {
  const Executor executor = co_await asio::this_coro::executor;
  spawn(executor, giveUp(reply));
  const std::string *json = co_await reply->get();
  RawJson result{*json};
  co_return result;
}

} // namespace

Task<RawJson> hover(Session &session, const FeatureParams &params, Request & /*request*/) {
  auto view = std::make_shared<View>(session, params.textDocument.uri);
  auto reply = std::make_shared<Future<std::string>>();
  session.client.inBackground(
      [=](Request &request) { return prepare(view, params.position, reply, request); });
  return await(reply);
}

} // namespace scevd
