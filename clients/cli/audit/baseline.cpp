#include "clients/cli/audit/baseline.h"

#include "clients/cli/descriptor.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace scevd::cli {
namespace {

bool isFile(const std::filesystem::path &path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

constexpr std::string_view formatName = "scev-baseline";
constexpr int formatVersion = 1;

/// The text as it comes back from a file of JSON, which holds only UTF-8.
std::string asStored(const std::string &text) {
  return Json::parse(serialize(text)).get<std::string>();
}

Fingerprint asStored(const Fingerprint &print) {
  return {asStored(print.function), asStored(print.text), print.rule, print.occurrence};
}

} // namespace

Baseline::Baseline(const std::filesystem::path &file)
    : path(std::filesystem::weakly_canonical(std::filesystem::absolute(file))) {}

Baseline Baseline::read(const std::filesystem::path &file) {
  Baseline baseline(file);
  const std::string name = file;
  Json json;
  try {
    json = Json::parse(readFile(name, "the baseline " + name));
  } catch (const Json::parse_error &error) {
    const std::string_view cause = error.what();
    throw std::runtime_error(name + " is no baseline of scev audit: it is not valid JSON: " +
                             std::string(cause.substr(cause.find("] ") + 2)));
  }
  if (!json.is_object() || !json.contains("version") ||
      json.value("format", Json()) != std::string(formatName))
    throw std::runtime_error(name + " is no baseline of scev audit");
  if (json["version"] != formatVersion)
    throw std::runtime_error("the baseline " + name + " has format version " +
                             serialize(json["version"]) + ", and this scev reads only version " +
                             std::to_string(formatVersion));
  try {
    for (const Json &entry : json.at("findings").get<Json::array_t>())
      baseline.findings[entry.at("file").get<std::string>()].insert(
          {entry.at("function").get<std::string>(), entry.at("text").get<std::string>(),
           entry.at("rule").get<std::string>(), entry.at("occurrence").get<std::uint32_t>()});
  } catch (const Json::exception &error) {
    throw std::runtime_error("the baseline " + name + " is damaged: " + error.what());
  }
  return baseline;
}

Baseline Baseline::readIfAny(const std::filesystem::path &file) {
  const bool isNew =
      !std::filesystem::exists(file) || (isFile(file) && std::filesystem::is_empty(file));
  return isNew ? Baseline(file) : read(file);
}

Baseline Baseline::update(const std::filesystem::path &file, const Outcome &outcome) {
  const std::filesystem::path folder = Baseline(file).path.parent_path();
  const std::string action = "cannot write the baseline " + file.string();
  const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC), action);
  if (flock(lock.get(), LOCK_EX) != 0)
    throwSystemError(action);

  Baseline baseline = readIfAny(file);
  std::erase_if(baseline.findings,
                [&](const auto &entry) { return !isFile(folder / entry.first); });
  for (const AuditedFile &audited : outcome.files) {
    std::set<Fingerprint> &known = baseline.findings[baseline.keyOf(audited.path)];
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
    const auto known = findings.find(keyOf(audited.path));
    if (known != findings.end())
      for (Item &item : audited.items)
        item.isInBaseline = item.fingerprint && known->second.contains(asStored(*item.fingerprint));
  }
}

std::string Baseline::keyOf(const std::filesystem::path &file) const {
  return asStored(file.lexically_proximate(path.parent_path()).string());
}

/// The caller holds the folder's lock, so the draft's name is free.
void Baseline::write() const {
  Json entries = Json::array();
  for (const auto &[file, prints] : findings)
    for (const Fingerprint &print : prints)
      entries.push_back({{"file", file},
                         {"function", print.function},
                         {"text", print.text},
                         {"rule", print.rule},
                         {"occurrence", print.occurrence}});
  const Json json{{"format", formatName}, {"version", formatVersion}, {"findings", entries}};

  const std::string draft = path.string() + ".scev-draft";
  const Descriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666),
      "cannot write " + draft);
  try {
    writeAll(file.get(), serialize(json, 2) + "\n", draft);
    if (fsync(file.get()) != 0)
      throwSystemError("cannot write " + draft);
    std::filesystem::rename(draft, path);
  } catch (const std::system_error &) {
    unlink(draft.c_str());
    throw;
  }
}

} // namespace scevd::cli
