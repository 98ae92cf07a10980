#pragma once

// What report.js reads. All of it is plain text, which the script never takes for markup.

#include "clients/cli/audit/outcome.h"
#include "clients/cli/work/survey.h"

namespace scevd::cli {

/// Adds `files`, `loops`, `premises` and `notices`. Unless `isJudged`, a loop's status is its
/// count's grade.
void addLoops(Json &page, const Outcome &outcome, bool isJudged);

/// Adds `functions`, and their warnings to `notices`.
void addWork(Json &page, const WorkSurvey &survey);

} // namespace scevd::cli
