#include "server/queries/inquiry.h"

#include "analysis/input/outline/debug_info.h"
#include "analysis/input/outline/syntax/lexer.h"
#include "analysis/input/outline/text_checks.h"
#include "server/queries/answer_visitor.h"

#include <asio/post.hpp>
#include <asio/use_awaitable.hpp>

#include <algorithm>
#include <llvm/Demangle/Demangle.h>

#include <set>

namespace scevd {
namespace {

constexpr std::size_t functionsOnScreen = 32;

template <class T> void moveAppend(std::vector<T> &to, std::vector<T> &from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

void moveAppend(Answer &to, Answer &from) {
  moveAppend(to.loops, from.loops);
  moveAppend(to.exitValues, from.exitValues);
  moveAppend(to.expansions, from.expansions);
  moveAppend(to.instructions, from.instructions);
  moveAppend(to.values, from.values);
  moveAppend(to.problems, from.problems);
}

/// Adds the problems that are not known yet: those on other lines, or without a place, in other
/// words. A function's own problem stays, since it tells why that function has no answer.
void addNewProblems(std::vector<Problem> &known, std::vector<Problem> found) {
  const auto identity = [](const Problem &problem) {
    return problem.range ? std::to_string(problem.range->start.line) : problem.text;
  };
  std::set<std::string> seen;
  for (const Problem &problem : known)
    seen.insert(identity(problem));
  for (Problem &problem : found)
    if (seen.insert(identity(problem)).second)
      known.push_back(std::move(problem));
}

bool isAboutOneValue(QuestionKind kind) {
  return kind == QuestionKind::Value || kind == QuestionKind::InstructionCost;
}

Problem problemOf(const JobReply &failure) {
  if (failure.status == JobReply::Status::LimitReached)
    return {.code = "limit-reached", .text = "the analysis was stopped: " + failure.text};
  return {.code = failure.status == JobReply::Status::Crashed ? "crash" : "internal-error",
          .text = "the analysis failed: " + failure.text};
}

class Inquiry {
public:
  Inquiry(Snapshot snapshot, Selection selection, Question question, Request &request)
      : snapshot(std::move(snapshot)), outline(*this->snapshot.outline),
        selection(std::move(selection)), question(std::move(question)), request(request) {}

  Task<Findings> run(Allowance allowance) {
    const std::vector<std::size_t> functions = selectFunctions(outline, selection);
    std::vector<Answer> answers(functions.size());
    std::vector<Problem> otherProblems;
    const std::size_t steps = functions.size() + (selection.isWholeFile() ? 1 : 0);
    *requester = {.interactive = steps <= (selection.lines ? functionsOnScreen : 1),
                  .deadline = allowance.deadline};
    if (!requester->interactive)
      request.progress.start("Analysing functions", steps);
    const std::function<Task<>(std::size_t)> step = [&](std::size_t i) {
      // The rest is the largest unit. Last, it would run with the other cores idle.
      const std::size_t function = selection.isWholeFile() ? (i + steps - 1) % steps : i;
      return inTurn(function < functions.size()
                        ? askFunction(functions[function], answers[function])
                        : checkRest(otherProblems));
    };
    co_await forEachConcurrently(steps, allowance.width, step);

    Answer &all = findings.answer;
    for (std::size_t i = 0; i < functions.size(); ++i) {
      noteFunction(functions[i], answers[i].loops.size());
      moveAppend(all, answers[i]);
    }
    addNewProblems(all.problems, std::move(otherProblems));
    if (selection.name && isAboutOneValue(question.kind) && all.values.empty() &&
        all.instructions.empty() && all.problems.empty())
      throw unknownName(selection);
    co_return std::move(findings);
  }

private:
  /// A step whose answer is cached never waits, so a long run of them would hold up other clients.
  Task<> inTurn(Task<> step) {
    if (!requester->interactive) {
      const Executor executor = co_await asio::this_coro::executor;
      co_await asio::post(executor, asio::use_awaitable);
    }
    request.cancellation.throwIfRequested();
    co_await std::move(step);
    request.progress.advance();
  }

  Task<> askFunction(std::size_t section, Answer &answer) {
    if (auto problem = checkFunctionName(outline, section)) {
      answer.problems.push_back(std::move(*problem));
      co_return;
    }
    UnitText unit = functionUnit(outline, section);
    const Question asked = questionFor(section, unit);
    ++findings.units;
    answer = co_await ask(unit, outline[section].symbol(), asked);
    place(answer, unit, section);
    if (selection.position && !selection.name)
      narrowToLoop(answer, *selection.position);
  }

  void noteFunction(std::size_t index, std::size_t loops) {
    const Section &section = outline[index];
    if (section.symbol().empty())
      return;
    const Range range = outline.rangeOf(index, section.entity().text);
    Range head = outline.rangeOf(index, section.line(0));
    head.end = std::min(head.end, range.end);
    findings.functions.push_back({llvm::demangle(bareName(section.symbol())), range, head,
                                  findings.answer.loops.size(), loops});
  }

  Task<> checkRest(std::vector<Problem> &problems) {
    UnitText unit = restUnit(outline);
    const Question anything;
    Answer answer = co_await ask(unit, std::string(), anything);
    placeProblems(answer.problems, unit);
    problems = std::move(answer.problems);
    addNewProblems(problems, checkTopLevel(outline));
  }

  [[nodiscard]] Question questionFor(std::size_t section, const UnitText &unit) const {
    Question asked = question;
    asked.name = selection.name;
    if (selection.position && !selection.name && isAboutOneValue(question.kind))
      asked.position = {selection.position->line - outline.firstLine(section) + unit.source.line,
                        selection.position->character};
    return asked;
  }

  /// Takes the unit's source.
  Task<Answer> ask(UnitText &text, std::string symbol, const Question &asked) {
    const auto unit = snapshot.document->acquireUnit(snapshot, symbol, text);
    const PendingReply ticket = unit->ask(std::move(text.source), asked, requester);
    const auto subscription = request.cancellation.onCancel([&] { ticket->changed.notify(); });
    while (!ticket->reply) {
      request.cancellation.throwIfRequested();
      co_await ticket->changed.wait();
    }
    unit->keep(ticket);

    JobReply &reply = *ticket->reply;
    if (reply.status == JobReply::Status::BadQuestion)
      throw BadQuestion(reply.text);
    Answer answer = ticket.use_count() == 1 ? std::move(reply.answer) : Answer(reply.answer);
    if (reply.status != JobReply::Status::Done) {
      findings.repeatable = findings.repeatable && reply.status == JobReply::Status::Failed;
      answer.problems.push_back(problemOf(reply));
    }
    co_return answer;
  }

  void placeProblems(std::vector<Problem> &problems, const UnitText &unit) const {
    for (Problem &problem : problems)
      if (problem.range)
        problem.range = unit.placeProblem(outline, *problem.range, problem.text);
  }

  /// Moves an answer from the unit's text to the document's, and adds what only that knows.
  void place(Answer &answer, const UnitText &unit, std::size_t section) const {
    std::vector<Problem> problems = std::exchange(answer.problems, {});
    placeProblems(problems, unit);
    for (Problem &problem : problems) {
      problem.function = bareName(outline[section].symbol());
      if (!problem.range)
        problem.range = outline.rangeOf(section, outline[section].line(0));
    }
    if (auto problem = problems.empty() ? checkDebugReferences(outline, section) : std::nullopt)
      problems.push_back(std::move(*problem));

    std::optional<SourceNames> names;
    const auto addSourceName = [&](Variable &variable) {
      if (!names)
        names.emplace(outline, section);
      variable.sourceName = names->of(variable.name);
    };
    AnswerVisitor{[&](Range range) { return unit.toDocument(outline, range); }, addSourceName}
        .visit(answer);
    for (Loop &loop : answer.loops)
      loop.source = sourceOf(outline, loop);
    answer.problems = std::move(problems);
  }

  Snapshot snapshot;
  const Outline &outline;
  Selection selection;
  Question question;
  Request &request;
  std::shared_ptr<Requester> requester = std::make_shared<Requester>();
  Findings findings;
};

} // namespace

Task<Findings> inquire(Snapshot snapshot, Selection selection, Question question,
                       Allowance allowance, Request &request) {
  if (isAboutOneValue(question.kind) && !selection.name && !selection.position)
    throw BadQuestion("give the value's name, or a position");
  Inquiry inquiry(std::move(snapshot), std::move(selection), std::move(question), request);
  co_return co_await inquiry.run(allowance);
}

} // namespace scevd
