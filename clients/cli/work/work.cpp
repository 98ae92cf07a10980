#include "clients/cli/audit/examine.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/commands/input.h"
#include "clients/cli/page/page.h"
#include "clients/cli/reports/reports.h"
#include "clients/cli/work/baseline.h"
#include "clients/cli/work/output.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

void printProblems(const WorkSurvey &survey, const Terminal &errors) {
  const WorkResult &result = survey.result;
  for (Problem problem : result.problems) {
    if (problem.range)
      problem.function.reset(); // It is a linkage name.
    printProblem(problem, survey.names.at(problem.uri), errors);
  }
  const auto error = std::ranges::find(result.problems, Code::CompileError, &Problem::code);
  if (result.command && error != result.problems.end())
    flagsAdvice(*result.command, survey.names.at(error->uri)).print(errors);
}

/// With their proofs and their files' text. A pipe cannot be read again.
Outcome loopsIn(Options options) {
  options.audit.format = Format::Html;
  const auto isPiped = [&](auto &file) { return Input(file, options.query.compile).isPiped(); };
  return std::ranges::any_of(options.files, isPiped) ? Outcome() : examine(options);
}

void printText(const WorkSurvey &survey, const std::vector<WorkFinding> &findings,
               const Options &options, bool hasBaseline) {
  const Terminal output(stdout, options.color);
  if (!hasBaseline && (survey.result.problems.empty() || !survey.result.functions.empty()))
    workTable(survey, options).print(output);
  if (hasBaseline || options.work.max)
    findingsTable(survey, findings).print(output);
  if (options.verbose && survey.result.command)
    commandTable(*survey.result.command).print(output);
}

} // namespace

ExitStatus work(const Options &options) {
  WorkSettings settings = options.work;
  settings.settle(options.json, "scev-work.json");
  if (settings.max && !options.query.function && !options.query.position)
    throw std::runtime_error("--max needs an entry point: give --function or --line");
  std::optional<WorkBaseline> baseline;
  if (settings.baseline) // A bad one is refused before the long work.
    baseline.emplace(*settings.baseline, options.query.bindings,
                     settings.baselineToWrite.has_value());

  const WorkSurvey survey = surveyWork(options);
  if (settings.max && survey.result.functions.empty() && survey.result.problems.empty())
    throw std::runtime_error("--max found no function with code to check");
  if (baseline && settings.baselineToWrite)
    baseline->update(survey);
  std::vector<WorkFinding> findings;
  for (const FunctionWork &function : survey.result.functions)
    for (const std::optional<WorkFinding> &finding :
         {baseline ? baseline->check(function, settings.growthPercent) : std::nullopt,
          settings.max ? checkAgainst(*settings.max, function) : std::nullopt})
      if (finding)
        findings.push_back(*finding);

  printProblems(survey, Terminal(stderr, options.color));
  switch (settings.format) {
  case Format::Text:
    printText(survey, findings, options, baseline.has_value());
    break;
  case Format::Json:
    printJson(workJson(survey, findings, settings));
    break;
  case Format::Sarif:
    printJson(workSarif(survey, findings));
    break;
  case Format::Gitlab:
    printJson(workCodeQuality(survey, findings));
    break;
  case Format::Html:
    printWorkPage(survey, findings, loopsIn(options), options);
  }
  if (!survey.result.problems.empty())
    return ExitStatus::BadInput;
  return findings.empty() ? ExitStatus::Answered : ExitStatus::Findings;
}

} // namespace scevd::cli
