#include "clients/cli/audit/baseline.h"
#include "clients/cli/audit/output/output.h"
#include "clients/cli/audit/review.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/reports/reports.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

/// A baseline that is written is also the one to compare with.
AuditSettings settingsOf(const Options &options) {
  AuditSettings settings = options.audit;
  if (options.json)
    settings.format = AuditFormat::Json;
  if (const auto &written = settings.baselineToWrite) {
    if (!written->empty() && settings.baseline.value_or(*written) != *written)
      throw std::runtime_error("--baseline and --write-baseline name different files");
    settings.baseline =
        written->empty() ? settings.baseline.value_or("scev-baseline.json") : *written;
  }
  return settings;
}

Outcome examine(const Options &options) {
  Plan plan = planAudit(options);
  std::vector<Survey> surveys = survey(plan, options);
  Outcome outcome{.skipped = std::move(plan.skipped)};
  for (std::size_t index = 0; index < surveys.size(); ++index) {
    const Target &target = plan.targets[index];
    if (surveys[index].sightings.empty())
      outcome.skipped.push_back({target.path, "not-included"});
    else
      outcome.files.push_back(review(target, std::move(surveys[index]), options.audit.policy));
  }
  return outcome;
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
  const AuditSettings settings = settingsOf(options);
  std::optional<Baseline> baseline;
  if (settings.baseline) // A bad one is refused before the long work.
    baseline = settings.baselineToWrite ? Baseline::readIfAny(*settings.baseline)
                                        : Baseline::read(*settings.baseline);

  Outcome outcome = examine(options);
  if (settings.baselineToWrite)
    baseline = Baseline::update(*settings.baseline, outcome);
  if (baseline)
    baseline->mark(outcome);

  printProblems(outcome, Terminal(stderr, options.color));
  if (settings.format == AuditFormat::Text)
    printAudit(outcome, settings, Terminal(stdout, options.color));
  else
    printJson(settings.format == AuditFormat::Json ? auditJson(outcome, settings)
                                                   : auditSarif(outcome, settings));
  const Tally tally(outcome);
  if (tally.filesWithProblems > 0)
    return ExitStatus::BadInput;
  return tally.newFindings > 0 ? ExitStatus::Findings : ExitStatus::Answered;
}

} // namespace scevd::cli
