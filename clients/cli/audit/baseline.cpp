#include "clients/cli/audit/baseline.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

Fingerprint asStored(const Fingerprint &print) {
  return {cli::asStored(print.function), cli::asStored(print.text), print.rule, print.occurrence};
}

/// What is known to hang now may have been recorded as conditional.
Fingerprint entryFor(const Fingerprint &finding, const auto &entries) {
  Fingerprint print = asStored(finding);
  if (print.rule == nameOf(Rule::Hangs) && !entries.contains(print))
    print.rule = nameOf(Rule::Conditional);
  return print;
}

void compare(Item &item, const std::optional<Count> &recorded) {
  item.isInBaseline = !recorded || (item.bound && !item.bound->exceeds(*recorded));
  if (recorded && !item.isInBaseline)
    item.verdict.message += " In the baseline its bound was " + recorded->digits + ".";
}

} // namespace

Baseline::Baseline(const std::filesystem::path &path)
    : file(path, {"scev audit", "scev-baseline", 2}) {}

Baseline Baseline::read(const std::filesystem::path &path) {
  Baseline baseline(path);
  baseline.file.read([&](const Json &json) {
    for (const Json &entry : json.at("findings").get<Json::array_t>())
      baseline.findings[entry.at("file").get<std::string>()].emplace(
          Fingerprint{entry.at("function").get<std::string>(), entry.at("text").get<std::string>(),
                      entry.at("rule").get<std::string>(),
                      entry.at("occurrence").get<std::uint32_t>()},
          entry.value("bound", Json()).is_null() ? std::nullopt
                                                 : std::optional(entry["bound"].get<Count>()));
  });
  return baseline;
}

Baseline Baseline::readIfAny(const std::filesystem::path &path) {
  return Baseline(path).file.isNew() ? Baseline(path) : read(path);
}

Baseline Baseline::update(const std::filesystem::path &path, const Outcome &outcome) {
  const Descriptor lock = Baseline(path).file.lock();
  Baseline baseline = readIfAny(path);
  std::erase_if(baseline.findings,
                [&](const auto &entry) { return baseline.file.isGone(entry.first); });
  for (const AuditedFile &audited : outcome.files) {
    Findings &known = baseline.findings[baseline.file.keyOf(audited.path)];
    if (audited.problems.empty())
      known.clear();
    for (const Item &item : audited.items)
      if (item.fingerprint)
        known[asStored(*item.fingerprint)] = item.bound;
  }
  baseline.write();
  return baseline;
}

void Baseline::mark(Outcome &outcome, const Policy &policy) const {
  std::vector<Notice> stale;
  const auto addStale = [&](const std::string &key, const Findings &entries) {
    for (const auto &[print, bound] : entries)
      stale.push_back(
          {NoticeKind::Stale, file.pathOf(key), std::nullopt, print.function, print.text,
           "The baseline's entry for '" + print.text + "'" +
               (print.function.empty() ? "" : " in " + print.function) + " no longer applies."});
  };
  for (AuditedFile &audited : outcome.files) {
    const auto known = findings.find(file.keyOf(audited.path));
    if (known == findings.end())
      continue;
    Findings unmatched = known->second;
    for (Item &item : audited.items)
      if (item.fingerprint)
        if (const auto entry = unmatched.extract(entryFor(*item.fingerprint, unmatched)))
          compare(item, entry.mapped());
    if (audited.problems.empty())
      addStale(known->first, unmatched);
  }
  for (const auto &[key, entries] : findings)
    if (file.isGone(key) &&
        std::ranges::count(outcome.files, file.pathOf(key), &AuditedFile::path) == 0)
      addStale(key, entries);
  for (Notice &notice : stale)
    outcome.add(std::move(notice), policy);
}

void Baseline::write() const {
  Json entries = Json::array();
  for (const auto &[key, prints] : findings)
    for (const auto &[print, bound] : prints)
      entries.push_back({{"file", key},
                         {"function", print.function},
                         {"text", print.text},
                         {"rule", print.rule},
                         {"occurrence", print.occurrence},
                         {"bound", bound ? Json(*bound) : Json()}});
  file.write({{"findings", entries}});
}

} // namespace scevd::cli
