#include "clients/cli/audit/output/output.h"
#include "protocol/uri.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

template <class T> Json orNull(const std::optional<T> &value) {
  return value ? Json(*value) : Json();
}

Json digitsOf(const std::optional<Count> &count) { return count ? Json(count->digits) : Json(); }

Json about(const std::filesystem::path &file, Json members) {
  members["file"] = shownPath(file);
  members["uri"] = pathToUri(file);
  return members;
}

Json itemJson(const Item &item) {
  const auto &loop = item.loop;
  const Verdict &verdict = item.verdict;
  return {{"range", orNull(item.range)},
          {"function", loop ? Json(loop->function) : Json()},
          {"displayName", loop ? Json(loop->displayName) : Json()},
          {"label", loop ? Json(loop->label) : Json()},
          {"tripCount", loop ? Json(loop->tripCount) : Json()},
          {"facts", loop ? Json(loop->facts) : Json::array()},
          {"measured", loop ? orNull(loop->measured) : Json()},
          {"status", nameOf(verdict.status)},
          {"rule", verdict.rule ? Json(nameOf(*verdict.rule)) : Json()},
          {"message", verdict.message},
          {"declaredBound", item.claim ? digitsOf(item.claim->bound) : Json()},
          {"reason", item.claim ? Json(item.claim->reason) : Json()},
          {"includer", item.includer ? Json(shownUri(*item.includer)) : Json()},
          {"inBaseline", item.isInBaseline}};
}

Json summaryOf(const Outcome &outcome) {
  const Tally tally(outcome);
  Json summary{
      {"loops", tally.loops}, {"findings", tally.newFindings}, {"inBaseline", tally.knownFindings}};
  for (std::size_t status = 0; status < tally.statuses.size(); ++status)
    summary[nameOf(static_cast<Status>(status))] = tally.statuses.at(status);
  return summary;
}

} // namespace

Json auditJson(const Outcome &outcome, const AuditSettings &settings) {
  Json report{{"summary", summaryOf(outcome)},
              {"policy", settings.policy},
              {"shard", {{"index", settings.shard.index}, {"count", settings.shard.count}}},
              {"loops", settings.listsAll ? Json::array() : Json()}};
  for (const char *list : {"files", "findings", "notices", "problems", "skipped"})
    report[list] = Json::array();
  for (const AuditedFile &file : outcome.files) {
    report["files"].push_back(shownPath(file.path));
    for (const Item &item : file.items) {
      if (item.isNewFinding())
        report["findings"].push_back(about(file.path, itemJson(item)));
      if (item.loop && settings.listsAll)
        report["loops"].push_back(about(file.path, itemJson(item)));
    }
    for (const Problem &problem : file.problems)
      report["problems"].push_back(about(file.path, problem));
  }
  for (const SkippedFile &file : outcome.skipped)
    report["skipped"].push_back(
        about(file.path, {{"reason", file.reason}, {"glob", orNull(file.glob)}}));
  for (const Notice &notice : outcome.notices)
    report["notices"].push_back(about(notice.path, notice));
  return report;
}

} // namespace scevd::cli
