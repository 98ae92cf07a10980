#include "clients/cli/gates/sarif.h"
#include "clients/cli/audit/output/output.h"
#include "clients/cli/terminal/text.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

using sarif::locationOf;
using sarif::message;
using sarif::notification;

bool isInComment(const Item &item) {
  return std::ranges::count(item.loop.value().facts, "comment", &DeclaredFact::source) > 0;
}

/// Its rule comes after those of the findings.
Json warningOf(const Notice &notice, const AuditSettings &settings) {
  Json result{{"ruleId", nameOf(notice.kind)},
              {"ruleIndex", ruleTexts.size()},
              {"kind", "fail"},
              {"level", "warning"},
              {"message", message(notice.text)},
              {"suppressions", Json::array()},
              {"locations", Json::array({locationOf(notice.path, notice.range)})},
              {"partialFingerprints",
               sarif::fingerprints("scevLoop/v1", identityOf({notice.function, notice.subject}))}};
  if (settings.baseline)
    result["baselineState"] = "unchanged";
  return result;
}

/// A loop that passes is a result of the rule that it could have broken.
Json resultOf(const Item &item, const std::filesystem::path &file, const AuditSettings &settings) {
  const Verdict &verdict = item.verdict;
  const Rule rule = verdict.rule.value_or(Rule::Unbounded);
  // In the order of `Status`. A loop that was not analysed is left open.
  constexpr std::array kinds{"pass", "informational", "fail", "open"};
  std::vector<std::string> sentences = evidenceFor(item);
  sentences.insert(sentences.begin(), verdict.message);

  Json location = locationOf(file, item.range);
  Json result{{"ruleId", nameOf(rule)},
              {"ruleIndex", static_cast<int>(rule)},
              {"kind", verdict.rule ? "fail" : kinds.at(static_cast<std::size_t>(verdict.status))},
              {"level", verdict.rule ? "error" : "none"},
              {"message", message(join(sentences, " "))},
              {"suppressions", Json::array()}, // Either all results have the list, or none.
              {"properties", {{"status", nameOf(verdict.status)}}}};
  if (item.loop) {
    location["logicalLocations"].push_back(
        {{"fullyQualifiedName", item.loop->displayName}, {"kind", "function"}});
    result["properties"]["tripCount"] = item.loop->tripCount;
  }
  result["locations"].push_back(std::move(location));
  if (verdict.status == Status::Accepted)
    result["suppressions"].push_back({{"kind", isInComment(item) ? "inSource" : "external"},
                                      {"justification", item.claim->reason}});
  if (item.fingerprint)
    result["partialFingerprints"] =
        sarif::fingerprints("scevLoop/v1", identityOf(*item.fingerprint));
  if (settings.baseline) // Likewise.
    result["baselineState"] = item.isNewFinding() ? "new" : "unchanged";
  return result;
}

Json invocationOf(const Outcome &outcome) {
  Json notifications = Json::array();
  for (const AuditedFile &file : outcome.files)
    for (const Problem &problem : file.problems)
      notifications.push_back(
          notification("error", problem.text, locationOf(file.path, problem.range)));
  const bool analysedAll = notifications.empty();
  for (const SkippedFile &file : outcome.skipped)
    notifications.push_back(
        notification("note", "Skipped: " + whySkipped(file), locationOf(file.path, std::nullopt)));
  for (const Notice &notice : outcome.notices)
    if (notice.kind != NoticeKind::MayHang)
      notifications.push_back(notification(isWarning(notice) ? "warning" : "note",
                                           (isWarning(notice) ? "" : "Not checked: ") + notice.text,
                                           locationOf(notice.path, notice.range)));
  return {{"executionSuccessful", analysedAll}, {"toolExecutionNotifications", notifications}};
}

} // namespace

std::string identityOf(const Fingerprint &print) {
  return join({print.function, print.text, std::to_string(print.occurrence)}, "|");
}

Json auditSarif(const Outcome &outcome, const AuditSettings &settings) {
  Json run{{"invocations", Json::array({invocationOf(outcome)})}, {"results", Json::array()}};
  for (const RuleText &rule : ruleTexts)
    sarif::addRule(run, rule.id, rule.description, rule.help);
  // Without a category of its own, each shard's upload would replace the last one's.
  if (const Shard &shard = settings.shard; shard.count > 1)
    run["automationDetails"]["id"] = "scev-audit/shard-" + std::to_string(shard.index) + "-of-" +
                                     std::to_string(shard.count) + "/";
  for (const AuditedFile &file : outcome.files)
    for (const Item &item : file.items)
      if (settings.listsAll || item.isNewFinding())
        run["results"].push_back(resultOf(item, file.path, settings));
  sarif::addRule(
      run, nameOf(NoticeKind::MayHang), "The loop never ends for some input.",
      "Widen the loop's counter, or state what holds of the input with '// scevd: assume (TEST)'.");
  for (const Notice &notice : outcome.notices)
    if (notice.kind == NoticeKind::MayHang)
      run["results"].push_back(warningOf(notice, settings));
  return sarif::logOf(std::move(run));
}

} // namespace scevd::cli
