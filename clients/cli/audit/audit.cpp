#include "clients/cli/audit/baseline.h"
#include "clients/cli/audit/output/output.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/commands/session.h"
#include "clients/cli/reports/reports.h"
#include "protocol/audited_files.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

/// A daemon holds only so many files, and passes them all to each compile.
constexpr std::size_t sourcesSentAtOnce = 32;

Outcome examine(const Options &options) {
  for (const std::string &file : options.files)
    if (const Input input(file, options.query.compile); input.isPiped())
      throw std::runtime_error("an audit takes files, and " + input.name() + " is a pipe");
  Session session(options);
  std::vector<std::string> files = session.files(false);
  // A header is audited alone in the end, if nothing includes it, so it must still be there.
  const auto headers = std::ranges::partition(files, std::not_fn(isHeader));
  std::span<const std::string> rest(files);
  if (!options.server.address.empty() && !options.remoteFiles &&
      options.query.scope != Scope::Program)
    for (; rest.size() > headers.size() + sourcesSentAtOnce; rest = rest.subspan(sourcesSentAtOnce))
      session.audit(rest.first(sourcesSentAtOnce), true);
  return session.audit(rest, false);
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
    baseline->mark(outcome);

  printProblems(outcome, Terminal(stderr, options.color));
  if (settings.format == Format::Text)
    printAudit(outcome, settings, Terminal(stdout, options.color));
  else
    printJson(settings.format == Format::Json ? auditJson(outcome, settings)
                                              : auditSarif(outcome, settings));
  const Tally tally(outcome);
  if (tally.filesWithProblems > 0)
    return ExitStatus::BadInput;
  return tally.newFindings > 0 ? ExitStatus::Findings : ExitStatus::Answered;
}

} // namespace scevd::cli
