#pragma once

#include "clients/cli/audit/settings.h"
#include "clients/cli/gates/paths.h"

namespace scevd::cli {

using auditing::AuditedFile;
using auditing::Fingerprint;
using auditing::Item;
using auditing::Notice;
using auditing::NoticeKind;
using auditing::Outcome;
using auditing::Rule;
using auditing::RuleText;
using auditing::ruleTexts;
using auditing::SkippedFile;
using auditing::Status;
using auditing::Verdict;

} // namespace scevd::cli
