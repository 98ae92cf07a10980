#pragma once

#include "clients/cli/audit/outcome.h"
#include "clients/cli/terminal/terminal.h"

namespace scevd::cli {

struct Tally {
  explicit Tally(const Outcome &outcome);

  /// By `Status`.
  std::array<std::size_t, 4> statuses{};
  std::size_t loops = 0;
  std::size_t newFindings = 0;
  std::size_t knownFindings = 0;
  std::size_t filesWithProblems = 0;
};

/// The sentences that back a verdict: the count, what it rests on, and why it is no better.
std::vector<std::string> evidenceFor(const Item &item);

/// `excluded by GLOB`, and the like.
std::string whySkipped(const SkippedFile &file);

/// `3 loops in 1 file: 2 proved, 1 failed. 1 finding.`
std::string summaryText(const Outcome &outcome, const AuditSettings &settings);

/// Else it tells of something that was not checked.
inline bool isWarning(const Notice &notice) { return notice.kind <= NoticeKind::Stale; }

/// Tells a finding from its file's others of that rule.
std::string identityOf(const Fingerprint &print);

void printAudit(const Outcome &outcome, const AuditSettings &settings, const Terminal &terminal);
Json auditJson(const Outcome &outcome, const AuditSettings &settings);
Json auditCodeQuality(const Outcome &outcome);
Json auditSarif(const Outcome &outcome, const AuditSettings &settings);

} // namespace scevd::cli
