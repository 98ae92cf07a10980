#include "server/queries/inquiry.h"

#include <asio/post.hpp>
#include <asio/use_awaitable.hpp>

namespace scevd {
namespace {

constexpr std::size_t functionsOnScreen = 32;
/// Enough that a worker finds its next job waiting. A unit's text is cut only when its turn comes.
constexpr std::size_t jobsPerWorker = 8;

template <class T> void moveAppend(std::vector<T> &to, std::vector<T> &from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

/// A step whose answer is cached never waits, so a long run of them would hold up other clients.
Task<> inTurn(Inquiry &inquiry, Task<> step) {
  if (!inquiry.requester->interactive) {
    const Executor executor = co_await asio::this_coro::executor;
    co_await asio::post(executor, asio::use_awaitable);
  }
  inquiry.request.cancellation.throwIfRequested();
  co_await std::move(step);
  inquiry.request.progress.advance();
}

} // namespace

Allowance::Allowance(const WorkerPool &workers, std::optional<double> seconds)
    : width(jobsPerWorker * workers.size()),
      deadline(seconds ? Seconds(*seconds) : workers.limits().deadline) {}

Problem problemOfFailed(const JobReply &failure) {
  if (failure.status == JobReply::Status::LimitReached)
    return {.code = Code::LimitReached, .text = "the analysis was stopped: " + failure.text};
  return {.code = failure.status == JobReply::Status::Crashed ? Code::Crash : Code::InternalError,
          .text = "the analysis failed: " + failure.text};
}

Task<> Inquiry::run() {
  if (isAboutOneValue() && !selection.name && !selection.position)
    throw BadQuestion("give the value's name, or a position");
  question.name = selection.name;
  Task<> asking = snapshot.compilation ? inquireOfSource(*this) : inquireOfIr(*this);
  co_await std::move(asking);
  const Answer &all = findings.answer;
  if (selection.name && isAboutOneValue() && all.values.empty() && all.instructions.empty() &&
      all.problems.empty())
    throw unknownName(selection);
  if (wider.invalidity && selection.isWholeFile() && all.problems.empty())
    wider.problems.push_back(*wider.invalidity);
  moveAppend(findings.answer.problems, wider.problems);
  findings.repeatable = findings.repeatable && wider.repeatable;
}

Task<> Inquiry::forEach(std::size_t steps, std::function<Task<>(std::size_t)> step) {
  const bool onScreen = selection.lines || selection.position;
  *requester = {.interactive = steps <= (onScreen ? functionsOnScreen : 1),
                .deadline = allowance.deadline};
  if (!requester->interactive)
    request.progress.start("Analysing functions", steps);
  const std::function<Task<>(std::size_t)> turn = [&](std::size_t i) {
    return inTurn(*this, step(i));
  };
  co_await forEachConcurrently(steps, allowance.width, turn);
}

Task<Answer> Inquiry::ask(std::shared_ptr<ResidentUnit> unit, IrUnitText text, Question asked,
                          bool hasFacts) {
  findings.units += text.function.empty() ? 0 : 1;
  const std::function<bool()> lacksFacts = [&] { return wider.awaits(text.function); };
  if (lacksFacts())
    co_await request.cancellation.waitWhile(wider.underWay->changed, lacksFacts);
  if (hasFacts)
    wider.inform(asked, text.function);
  const PendingReply ticket = unit->ask(std::move(text), asked, requester);
  const std::function<bool()> isOpen = [&] { return !ticket->reply; };
  co_await request.cancellation.waitWhile(ticket->changed, isOpen);
  unit->keep(ticket);

  JobReply &reply = ticket->reply.value();
  if (reply.status == JobReply::Status::BadQuestion)
    throw BadQuestion(reply.text);
  Answer answer = ticket.use_count() == 1 ? std::move(reply.answer) : Answer(reply.answer);
  if (reply.status != JobReply::Status::Done) {
    findings.repeatable = findings.repeatable && reply.status == JobReply::Status::Failed;
    answer.problems.push_back(problemOfFailed(reply));
  }
  co_return answer;
}

void Inquiry::add(AskedFunction function, Answer &answer) {
  Answer &all = findings.answer;
  function.firstLoop = all.loops.size();
  function.loops = answer.loops.size();
  if (!function.name.empty())
    findings.functions.push_back(std::move(function));
  moveAppend(all.loops, answer.loops);
  moveAppend(all.exitValues, answer.exitValues);
  moveAppend(all.expansions, answer.expansions);
  moveAppend(all.instructions, answer.instructions);
  moveAppend(all.values, answer.values);
  moveAppend(all.problems, answer.problems);
}

bool Inquiry::isAboutOneValue() const {
  return question.kind == QuestionKind::Value || question.kind == QuestionKind::InstructionCost;
}

} // namespace scevd
