#include "server/compiling/compiler.h"
#include "server/queries/answer_visitor.h"
#include "server/queries/inquiry.h"
#include "server/queries/instances.h"

#include <algorithm>

namespace scevd {
namespace {

class SourceInquiry {
public:
  explicit SourceInquiry(Inquiry &inquiry)
      : inquiry(inquiry), compilation(*inquiry.snapshot.compilation), source(compilation.result),
        selection(inquiry.selection), hidden(hiddenBytes(*inquiry.snapshot.outline)) {
    if (selection.position && selection.position->line == 0)
      selection.position->character -= std::min(selection.position->character, hidden);
  }

  Task<> run() {
    const std::vector<std::size_t> functions = selectFunctions(source, selection);
    std::vector<Answer> answers(functions.size());
    const std::function<Task<>(std::size_t)> step = [&](std::size_t i) {
      return askFunction(functions[i], answers[i]);
    };
    co_await inquiry.forEach(functions.size(), step);

    Findings &findings = inquiry.findings;
    if (selection.position && !selection.name)
      narrowToLoop(answers, *selection.position);
    else if (selection.position)
      narrowToValuesOfLoop(answers, *selection.position);
    findings.instances = mergeInstances(source.functions, functions, answers);
    for (const Problem &problem : source.problems)
      if (selection.file.empty() && concerns(problem))
        findings.answer.problems.push_back(problem);
    for (std::size_t i = 0; i < functions.size(); ++i) {
      const SourceFunction &function = source.functions[functions[i]];
      inquiry.add({function.name, shown(function.range), shown(function.head)}, answers[i]);
    }
    if (hidden > 0)
      AnswerVisitor{[&](Range range) { return shown(range); }}.visit(findings.answer);
    if (!compilation.failed)
      findings.command = source.command;
  }

private:
  Task<> askFunction(std::size_t index, Answer &answer) {
    const SourceFunction &function = source.functions[index];
    const std::uint32_t firstLine = function.range.start.line;
    Question asked = inquiry.question;
    if (selection.position && inquiry.isAboutOneValue())
      asked.position = {selection.position->line - firstLine, selection.position->character};
    compilation.units[index] = inquiry.cache.acquire(function.unit);
    Task<Answer> asking =
        inquiry.ask(compilation.units[index], function.unit, asked, !function.isForeign);
    answer = co_await std::move(asking);

    AnswerVisitor{[&](Range range) {
      range.start.line += firstLine;
      range.end.line += firstLine;
      return range;
    }}.visit(answer);
    for (Problem &problem : answer.problems) {
      problem.function = function.unit.function;
      problem.range = problem.range.value_or(function.head);
    }
  }

  /// A compile error may be why the function that was asked for is missing, so it concerns all.
  [[nodiscard]] bool concerns(const Problem &problem) const {
    return !selection.function || !problem.function || problem.code == Code::CompileError ||
           namesSourceFunction(*selection.function, *problem.function);
  }

  /// From the text that the compiler saw to the document's.
  [[nodiscard]] Range shown(Range range) const {
    for (Position *position : {&range.start, &range.end})
      position->character += position->line == 0 ? hidden : 0;
    return range;
  }

  Inquiry &inquiry;
  Compilation &compilation;
  const CompiledSource &source;
  Selection selection;
  std::uint32_t hidden;
};

} // namespace

Task<> inquireOfSource(Inquiry &inquiry) {
  SourceInquiry ofSource(inquiry);
  co_await ofSource.run();
}

} // namespace scevd
