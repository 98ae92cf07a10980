#include "clients/cli/audit/output/output.h"
#include "clients/cli/gates/ci.h"
#include "clients/cli/terminal/text.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {

Json auditCodeQuality(const Outcome &outcome) {
  std::vector<QualityIssue> issues;
  for (const AuditedFile &file : outcome.files) {
    for (const Problem &problem : file.problems)
      issues.push_back({std::string(spellingOf(problem.code)), true, problem.text, file.path,
                        problem.range, problem.text});
    for (const Item &item : file.items)
      if (item.fingerprint && !item.isInBaseline)
        issues.push_back(
            {item.fingerprint->rule, true,
             std::string(trimmed(item.verdict.message + " " + join(evidenceFor(item), " "))),
             file.path, item.range, identityOf(*item.fingerprint)});
  }
  for (const Notice &notice : outcome.notices)
    if (isWarning(notice))
      issues.push_back({nameOf(notice.kind), false, notice.text, notice.path, notice.range,
                        notice.function + "|" + notice.subject});
  return codeQuality(issues);
}

} // namespace scevd::cli
