#include "clients/cli/audit/baseline.h"
#include "clients/cli/audit/examine.h"
#include "clients/cli/audit/output/output.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/commands/input.h"
#include "clients/cli/page/page.h"
#include "clients/cli/reports/reports.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

/// Of the files that were compiled, or of the whole program.
WorkSurvey workIn(const Outcome &outcome, Options options) {
  if (options.query.scope == Scope::Program)
    return surveyWork(options);
  options.files.clear();
  for (const AuditedFile &file : outcome.files)
    if (file.command || (file.text && file.path.extension() == ".ll"))
      options.files.push_back(file.path);
  return options.files.empty() ? WorkSurvey() : surveyWork(options);
}

void printProblems(const Outcome &outcome, const Terminal &errors) {
  for (const AuditedFile &file : outcome.files) {
    for (Problem problem : file.problems) {
      if (namesSource(file.path) && problem.range)
        problem.function.reset(); // It is a linkage name.
      printProblem(problem, shownPath(file.path), errors);
    }
  }
}

} // namespace

ExitStatus audit(const Options &options) {
  AuditSettings settings = options.audit;
  settings.settle(options.json, "scev-baseline.json");
  std::optional<Baseline> baseline;
  if (settings.baseline) // A bad one is refused before the long work.
    baseline = settings.baselineToWrite ? Baseline::readIfAny(*settings.baseline)
                                        : Baseline::read(*settings.baseline);

  Outcome outcome = examine(options);
  if (settings.baselineToWrite)
    baseline = Baseline::update(*settings.baseline, outcome);
  if (baseline)
    baseline->mark(outcome, settings.policy);

  printProblems(outcome, Terminal(stderr, options.color));
  switch (settings.format) {
  case Format::Text:
    printAudit(outcome, settings, Terminal(stdout, options.color));
    break;
  case Format::Json:
    printJson(auditJson(outcome, settings));
    break;
  case Format::Sarif:
    if (settings.listsAll && std::getenv("GITHUB_ACTIONS") != nullptr)
      Terminal(stderr, options.color)
          .write("scev: warning: GitHub makes an alert of each loop that --all lists\n");
    printJson(auditSarif(outcome, settings));
    break;
  case Format::Gitlab:
    printJson(auditCodeQuality(outcome));
    break;
  case Format::Html:
    printAuditPage(outcome, workIn(outcome, options), settings, options);
  }
  const Tally tally(outcome);
  if (tally.filesWithProblems > 0)
    return ExitStatus::BadInput;
  return tally.newFindings > 0 ? ExitStatus::Findings : ExitStatus::Answered;
}

} // namespace scevd::cli
