#pragma once

#include "clients/cli/terminal/table.h"
#include "clients/cli/work/survey.h"

namespace scevd::cli {

/// The ranking, or for one function the tree of its parts; then the warnings.
Table workTable(const WorkSurvey &survey, const Options &options);
/// What `--max` and `--baseline` found.
Table findingsTable(const WorkSurvey &survey, const std::vector<WorkFinding> &findings);

Json workJson(const WorkSurvey &survey, const std::vector<WorkFinding> &findings,
              const WorkSettings &settings);
/// Both have the findings and the warnings.
Json workCodeQuality(const WorkSurvey &survey, const std::vector<WorkFinding> &findings);
Json workSarif(const WorkSurvey &survey, const std::vector<WorkFinding> &findings);

} // namespace scevd::cli
