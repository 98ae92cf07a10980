#include "analysis/input/outline/debug_info.h"
#include "analysis/input/outline/syntax/lexer.h"
#include "analysis/input/outline/text_checks.h"
#include "server/queries/answer_visitor.h"
#include "server/queries/inquiry.h"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <set>

namespace scevd {
namespace {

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

class IrInquiry {
public:
  explicit IrInquiry(Inquiry &inquiry)
      : inquiry(inquiry), outline(*inquiry.snapshot.outline), selection(inquiry.selection) {}

  Task<> run() {
    const std::vector<std::size_t> functions = selectFunctions(outline, selection);
    std::vector<Answer> answers(functions.size());
    std::vector<Problem> otherProblems;
    const std::size_t steps = functions.size() + (selection.isWholeFile() ? 1 : 0);
    const std::function<Task<>(std::size_t)> step = [&](std::size_t i) {
      // The rest is the largest unit. Last, it would run with the other cores idle.
      const std::size_t function = selection.isWholeFile() ? (i + steps - 1) % steps : i;
      return function < functions.size() ? askFunction(functions[function], answers[function])
                                         : checkRest(otherProblems);
    };
    co_await inquiry.forEach(steps, step);

    for (std::size_t i = 0; i < functions.size(); ++i)
      inquiry.add(describe(functions[i]), answers[i]);
    addNewProblems(inquiry.findings.answer.problems, std::move(otherProblems));
  }

private:
  Task<> askFunction(std::size_t section, Answer &answer) {
    if (auto problem = checkFunctionName(outline, section)) {
      answer.problems.push_back(std::move(*problem));
      co_return;
    }
    UnitText unit = functionUnit(outline, section);
    const Question asked = questionFor(section, unit);
    answer = co_await ask(unit, outline[section].symbol(), asked);
    place(answer, unit, section);
    if (selection.position && !selection.name)
      narrowToLoop({&answer, 1}, *selection.position);
  }

  [[nodiscard]] AskedFunction describe(std::size_t index) const {
    const Section &section = outline[index];
    if (section.symbol().empty())
      return {};
    const Range range = outline.rangeOf(index, section.entity().text);
    Range head = outline.rangeOf(index, section.line(0));
    head.end = std::min(head.end, range.end);
    return {llvm::demangle(bareName(section.symbol())), range, head};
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
    Question asked = inquiry.question;
    if (selection.position && !selection.name && inquiry.isAboutOneValue())
      asked.position = {selection.position->line - outline.firstLine(section) + unit.source.line,
                        selection.position->character};
    return asked;
  }

  /// Takes the unit's source.
  Task<Answer> ask(UnitText &text, const std::string &symbol, const Question &asked) {
    auto unit = inquiry.snapshot.document->acquireUnit(inquiry.snapshot, symbol, text);
    return inquiry.ask(std::move(unit), std::move(text.source), asked);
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

  Inquiry &inquiry;
  const Outline &outline;
  const Selection &selection;
};

} // namespace

Task<> inquireOfIr(Inquiry &inquiry) {
  IrInquiry ofIr(inquiry);
  co_await ofIr.run();
}

} // namespace scevd
