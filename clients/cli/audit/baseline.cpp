#include "clients/cli/audit/baseline.h"

#include <nlohmann/json.hpp>

namespace scevd::cli {
namespace {

Fingerprint asStored(const Fingerprint &print) {
  return {cli::asStored(print.function), cli::asStored(print.text), print.rule, print.occurrence};
}

} // namespace

Baseline::Baseline(const std::filesystem::path &path)
    : file(path, {"scev audit", "scev-baseline", 1}) {}

Baseline Baseline::read(const std::filesystem::path &path) {
  Baseline baseline(path);
  baseline.file.read([&](const Json &json) {
    for (const Json &entry : json.at("findings").get<Json::array_t>())
      baseline.findings[entry.at("file").get<std::string>()].insert(
          {entry.at("function").get<std::string>(), entry.at("text").get<std::string>(),
           entry.at("rule").get<std::string>(), entry.at("occurrence").get<std::uint32_t>()});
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
    std::set<Fingerprint> &known = baseline.findings[baseline.file.keyOf(audited.path)];
    if (audited.problems.empty())
      known.clear();
    for (const Item &item : audited.items)
      if (item.fingerprint)
        known.insert(asStored(*item.fingerprint));
  }
  baseline.write();
  return baseline;
}

void Baseline::mark(Outcome &outcome) const {
  for (AuditedFile &audited : outcome.files) {
    const auto known = findings.find(file.keyOf(audited.path));
    if (known != findings.end())
      for (Item &item : audited.items)
        item.isInBaseline = item.fingerprint && known->second.contains(asStored(*item.fingerprint));
  }
}

void Baseline::write() const {
  Json entries = Json::array();
  for (const auto &[key, prints] : findings)
    for (const Fingerprint &print : prints)
      entries.push_back({{"file", key},
                         {"function", print.function},
                         {"text", print.text},
                         {"rule", print.rule},
                         {"occurrence", print.occurrence}});
  file.write({{"findings", entries}});
}

} // namespace scevd::cli
