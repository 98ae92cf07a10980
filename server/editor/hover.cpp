#include "server/editor/features.h"
#include "server/editor/hover_text.h"
#include "server/editor/view.h"

#include <spdlog/spdlog.h>

namespace scevd {
namespace {

/// Neovim and Helix show no server's hover until all have answered.
constexpr std::chrono::milliseconds patience{250};

/// The part of a loop that the position is on: its head or a back edge.
std::optional<Range> partAt(const Loop &loop, Position position) {
  if (loop.head && loop.head->contains(position))
    return loop.head;
  for (const Range &edge : loop.backEdges)
    if (edge.contains(position))
      return edge;
  return std::nullopt;
}

Task<std::optional<Hover>> describe(View &view, Position position, Request &request) {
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
    Findings costed = co_await view.ask(QuestionKind::ExpansionCost, line, request);
    Answer &details = costed.answer;
    Findings leaving = co_await view.ask(QuestionKind::ExitValues, line, request);
    details.exitValues = std::move(leaving.answer.exitValues);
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
