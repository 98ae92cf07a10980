#include "server/project/survey.h"

#include "protocol/answers_json.h"

#include <nlohmann/json.hpp>

namespace scevd::auditing {

using std::filesystem::path;

Survey::File *Survey::admit(const path &path, const std::filesystem::path &alias) {
  if (const auto known = files.find(path); known != files.end())
    return &known->second;
  if (skipped.contains(path))
    return nullptr;
  std::optional<std::string> glob = firstMatch(excluded, path, folder);
  if (!glob && !alias.empty())
    glob = firstMatch(excluded, alias, folder);
  if (!glob && !isAssembly(path))
    return &files[path];
  skipped[path] = {path, glob ? "excluded" : "assembly", glob};
  return nullptr;
}

void Survey::add(File &file, Sighting sighting) {
  file.hasLoops |= !sighting.loops.empty();
  const ContentKey content = contentKey(serialize({sighting.loops, sighting.problems}));
  // Compiles end in any order, and the report must not.
  if (const auto [known, isNew] = file.sightings.try_emplace(content);
      isNew || sighting.includer < known->second.includer)
    known->second = std::move(sighting);
}

std::vector<path> Survey::share() const {
  std::set<path> all;
  for (const auto &[path, file] : files)
    all.insert(path);
  return shareOf(shard, all, folder);
}

Outcome Survey::conclude(const Policy &policy) {
  Outcome outcome;
  for (auto &[path, skip] : skipped)
    outcome.skipped.push_back(std::move(skip));
  for (const path &path : share()) {
    File &file = files.at(path);
    if (!file.isGiven && !file.isIncluded) {
      outcome.skipped.push_back({path, "not-included"});
      continue;
    }
    Target target{path, file.text.value_or(""), file.isIr};
    for (auto &[content, sighting] : file.sightings)
      target.sightings.push_back(std::move(sighting));
    std::ranges::sort(target.sightings, {}, &Sighting::includer);
    outcome.files.push_back(review(std::move(target), policy));
  }
  return outcome;
}

} // namespace scevd::auditing
