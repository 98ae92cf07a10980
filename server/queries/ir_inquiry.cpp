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

constexpr std::size_t manyFunctions = 256;
constexpr std::size_t usualGroup = 128;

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
    functions = selectFunctions(outline, selection);
    answers.resize(functions.size());
    std::vector<Problem> otherProblems;
    // This check scans all functions, so it comes last, unless a wider scope has scanned them.
    std::optional<std::vector<Problem>> ofTopLevel;
    if (selection.isWholeFile() && isVerified())
      ofTopLevel = checkTopLevel(outline);
    const std::size_t steps = functions.size() + (selection.isWholeFile() ? 1 : 0);
    const std::function<Task<>(std::size_t)> step = [&](std::size_t i) {
      // The rest is the largest unit. Last, it would run with the other cores idle.
      const std::size_t function = selection.isWholeFile() ? (i + steps - 1) % steps : i;
      return function < functions.size() ? askInTurn(function) : checkRest(otherProblems);
    };
    co_await inquiry.forEach(steps, step);
    if (selection.isWholeFile())
      addNewProblems(otherProblems, ofTopLevel ? std::move(*ofTopLevel) : checkTopLevel(outline));

    for (std::size_t i = 0; i < functions.size(); ++i)
      inquiry.add(describe(functions[i]), answers[i]);
    addNewProblems(inquiry.findings.answer.problems, std::move(otherProblems));
  }

private:
  /// A wider scope is reached only after LLVM has read and verified the whole module.
  [[nodiscard]] bool isVerified() const { return inquiry.wider.scope != Scope::Function; }

  /// Whether it is enough to know that the function is well formed, and there are many such.
  [[nodiscard]] bool goesInGroup(std::size_t index) const {
    return functions.size() >= manyFunctions && inquiry.question.kind == QuestionKind::Loops &&
           inquiry.question.bindings.empty() && !outline[functions[index]].entity().mayJumpBack &&
           !checkFunctionName(outline, functions[index]);
  }

  /// It goes by the name, so that an edit leaves the other groups as they were.
  [[nodiscard]] bool startsGroup(std::size_t index) const {
    return index == 0 || dependencyOn(outline[functions[index]].symbol()) % usualGroup == 0;
  }

  Task<> askInTurn(std::size_t index) {
    if (startsGroup(index))
      co_await askGroup(index);
    if (!goesInGroup(index))
      co_await askFunction(functions[index], answers[index]);
  }

  /// Only a group with an error is asked about function by function.
  Task<> askGroup(std::size_t first) {
    std::vector<std::size_t> members;
    std::vector<std::size_t> sections;
    for (std::size_t i = first; i < functions.size() && (i == first || !startsGroup(i)); ++i)
      if (goesInGroup(i)) {
        members.push_back(i);
        sections.push_back(functions[i]);
      }
    if (members.empty())
      co_return;
    Answer checked;
    if (!isVerified()) {
      UnitText unit = groupUnit(outline, sections);
      const Question anything;
      const std::string symbol = "group of " + outline[functions[first]].symbol();
      checked = co_await ask(unit, symbol, anything);
    }
    for (const std::size_t i : members)
      if (!checked.problems.empty())
        co_await askFunction(functions[i], answers[i]);
      else if (auto problem = checkDebugReferences(outline, functions[i]))
        answers[i].problems.push_back(std::move(*problem));
  }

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
    if (isVerified())
      co_return;
    UnitText unit = restUnit(outline);
    const Question anything;
    Answer answer = co_await ask(unit, std::string(), anything);
    placeProblems(answer.problems, unit);
    problems = std::move(answer.problems);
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
  std::vector<std::size_t> functions;
  std::vector<Answer> answers;
};

} // namespace

Task<> inquireOfIr(Inquiry &inquiry) {
  IrInquiry ofIr(inquiry);
  co_await ofIr.run();
}

} // namespace scevd
