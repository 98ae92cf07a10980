#include "protocol/audit.h"

#include "protocol/json_fields.h"
#include "protocol/uri.h"

namespace scevd::auditing {
namespace {

/// What AuditParams has apart from its policy and its options.
struct OwnParams : AuditParams {};
SCEVD_DEFINE_JSON(OwnParams, files, unreadable, folder, exclude, shard, scope, limits, deadline,
                  more, evidence)

struct UncheckedPolicy : Policy {};
SCEVD_DEFINE_JSON(UncheckedPolicy, max, strict, forbid, failOn)

struct UnplacedNotice : Notice {};
SCEVD_DEFINE_JSON(UnplacedNotice, kind, range, function, subject, text)

std::filesystem::path pathIn(const Json &json) {
  return uriToPath(json.at("uri").get<std::string>()).value_or("");
}

} // namespace

std::vector<std::string_view> assumptionCodes() {
  std::vector<std::string_view> codes;
  codes.reserve(static_cast<std::size_t>(Code::UnseenCalls));
  for (int code = 0; code < static_cast<int>(Code::UnseenCalls); ++code)
    codes.push_back(spellingOf(static_cast<Code>(code)));
  return codes;
}

void Outcome::add(Notice notice, const Policy &policy) {
  if (std::ranges::count(policy.failOn, notice.kind) == 0)
    notices.push_back(std::move(notice));
  else
    add(notice.path,
        {.range = notice.range,
         .verdict = {Status::Failed, Rule::Notice, notice.text},
         .fingerprint = Fingerprint{notice.function, nameOf(notice.kind) + " " + notice.subject,
                                    nameOf(Rule::Notice)}});
}

void Outcome::add(const std::filesystem::path &path, Item finding) {
  auto file = std::ranges::find(files, path, &AuditedFile::path);
  if (file == files.end())
    file = files.insert(file, {path});
  for (const Item &item : file->items)
    if (item.fingerprint == finding.fingerprint)
      ++finding.fingerprint.value().occurrence;
  const auto startOf = [](const Item &item) { return item.range.value_or(Range()).start; };
  const auto next = std::ranges::upper_bound(file->items, startOf(finding), {}, startOf);
  file->items.insert(next, std::move(finding));
}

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

void to_json(Json &json, const NoticeKind &value) { json = nameOf(value); }

void from_json(const Json &json, NoticeKind &value) {
  const auto *found =
      std::ranges::find(noticeNames, json.is_string() ? json.get<std::string>() : "");
  fields::expect(found != noticeNames.end(), "a kind of notice", json);
  value = static_cast<NoticeKind>(found - noticeNames.begin());
}

void to_json(Json &json, const Policy &value) { to_json(json, UncheckedPolicy{value}); }

void from_json(const Json &json, Policy &value) {
  value = json.get<UncheckedPolicy>();
  for (const std::string &code : value.forbid)
    fields::expect(std::ranges::count(assumptionCodes(), code) > 0, "the code of an assumption",
                   code);
}

SCEVD_DEFINE_JSON(Shard, index, count)
SCEVD_DEFINE_JSON(Claim, bound, reason)
SCEVD_DEFINE_JSON(Verdict, status, rule, message)
SCEVD_DEFINE_JSON(Fingerprint, function, text, rule, occurrence)
SCEVD_DEFINE_JSON(Item, range, loop, claim, verdict, includer, fingerprint, bound)

void to_json(Json &json, const AuditedFile &value) {
  json = {{"uri", pathToUri(value.path)},
          {"items", value.items},
          {"problems", value.problems},
          {"text", fields::write(value.text)},
          {"command", fields::write(value.command)}};
}

void from_json(const Json &json, AuditedFile &value) {
  value.path = pathIn(json);
  fields::readMember(json, "items", value.items);
  fields::readMember(json, "problems", value.problems);
  fields::readMember(json, "text", value.text);
  fields::readMember(json, "command", value.command);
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

void to_json(Json &json, const Notice &value) {
  to_json(json, UnplacedNotice{value});
  json["uri"] = pathToUri(value.path);
}

void from_json(const Json &json, Notice &value) {
  value = json.get<UnplacedNotice>();
  value.path = pathIn(json);
}

SCEVD_DEFINE_JSON(Outcome, files, skipped, notices)

void to_json(Json &json, const AuditParams &value) {
  to_json(json, OwnParams{value});
  json.update(value.policy);
  json.update(value.compile);
  json.update(value.measuring);
}

void from_json(const Json &json, AuditParams &value) {
  value = json.get<OwnParams>();
  json.get_to(value.policy);
  json.get_to(value.compile);
  json.get_to(value.measuring);
  fields::expect(value.shard.index >= 1 && value.shard.index <= value.shard.count,
                 "a shard with an index from 1 to its count", value.shard);
  for (const std::optional<double> &deadline : {value.deadline, value.compile.compileDeadline})
    if (deadline)
      checkDeadline(*deadline);
}

} // namespace scevd::auditing
