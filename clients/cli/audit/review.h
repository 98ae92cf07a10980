#pragma once

#include "clients/cli/audit/survey.h"

namespace scevd::cli {

/// Lists each loop of a file once, with the worst verdict over its includers and instances, and
/// each bad comment.
AuditedFile review(const Target &target, Survey survey, const Policy &policy);

} // namespace scevd::cli
