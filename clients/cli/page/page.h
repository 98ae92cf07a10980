#pragma once

// `--format html`. Both commands write one kind of page.

#include "clients/cli/audit/outcome.h"
#include "clients/cli/work/survey.h"

namespace scevd::cli {

void printAuditPage(const Outcome &outcome, const WorkSurvey &survey, const AuditSettings &settings,
                    const Options &options);
void printWorkPage(const WorkSurvey &survey, const std::vector<WorkFinding> &findings,
                   const Outcome &loops, const Options &options);

} // namespace scevd::cli
