#include "protocol/audit.h"

#include "protocol/json_fields.h"
#include "protocol/uri.h"

namespace scevd::auditing {
namespace {

/// What AuditParams has apart from its policy and its options.
struct OwnParams : AuditParams {};
SCEVD_DEFINE_JSON(OwnParams, files, unreadable, folder, exclude, shard, scope, limits, deadline,
                  more)

std::filesystem::path pathIn(const Json &json) {
  return uriToPath(json.at("uri").get<std::string>()).value_or("");
}

} // namespace

void to_json(Json &json, const Count &value) { json = value.digits; }

void from_json(const Json &json, Count &value) {
  const auto count = Count::parse(json.is_string() ? json.get<std::string>() : json.dump());
  fields::expect(count.has_value(), "a whole number", json);
  value = *count;
}

void to_json(Json &json, const Rule &value) { json = nameOf(value); }

void from_json(const Json &json, Rule &value) {
  const auto *found =
      std::ranges::find_if(ruleTexts, [&](const RuleText &each) { return json == each.id; });
  fields::expect(found != ruleTexts.end(), "a rule", json);
  value = static_cast<Rule>(found - ruleTexts.begin());
}

SCEVD_DEFINE_JSON_ENUM(Status, "proved", "declared", "accepted", "failed")
SCEVD_DEFINE_JSON(Policy, max, strict)
SCEVD_DEFINE_JSON(Shard, index, count)
SCEVD_DEFINE_JSON(Claim, bound, reason)
SCEVD_DEFINE_JSON(Verdict, status, rule, message)
SCEVD_DEFINE_JSON(Fingerprint, function, text, rule, occurrence)
SCEVD_DEFINE_JSON(Item, range, loop, claim, verdict, includer, fingerprint)

void to_json(Json &json, const AuditedFile &value) {
  json = {{"uri", pathToUri(value.path)}, {"items", value.items}, {"problems", value.problems}};
}

void from_json(const Json &json, AuditedFile &value) {
  value.path = pathIn(json);
  fields::readMember(json, "items", value.items);
  fields::readMember(json, "problems", value.problems);
}

void to_json(Json &json, const SkippedFile &value) {
  json = {{"uri", pathToUri(value.path)},
          {"reason", value.reason},
          {"glob", fields::write(value.glob)}};
}

void from_json(const Json &json, SkippedFile &value) {
  value.path = pathIn(json);
  fields::readMember(json, "reason", value.reason);
  fields::readMember(json, "glob", value.glob);
}

SCEVD_DEFINE_JSON(Outcome, files, skipped)

void to_json(Json &json, const AuditParams &value) {
  to_json(json, OwnParams{value});
  json.update(value.policy);
  json.update(value.compile);
}

void from_json(const Json &json, AuditParams &value) {
  value = json.get<OwnParams>();
  json.get_to(value.policy);
  json.get_to(value.compile);
  fields::expect(value.shard.index >= 1 && value.shard.index <= value.shard.count,
                 "a shard with an index from 1 to its count", value.shard);
  for (const std::optional<double> &deadline : {value.deadline, value.compile.compileDeadline})
    if (deadline)
      checkDeadline(*deadline);
}

} // namespace scevd::auditing
