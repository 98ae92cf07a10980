#include "server/project/survey.h"

#include "protocol/answers_json.h"
#include "server/project/comments.h"

#include <nlohmann/json.hpp>

namespace scevd::auditing {

using std::filesystem::path;

Survey::File *Survey::admit(const path &real, const path &alias, bool isGiven) {
  if (const auto known = files.find(real); known != files.end())
    return &known->second;
  std::optional<std::string> glob = firstMatch(excluded, alias, folder);
  if (!glob)
    glob = firstMatch(excluded, real, folder);
  if (glob || (isGiven && isAssembly(alias))) {
    skipped[real] = {real, glob ? "excluded" : "assembly", glob};
    return nullptr;
  }
  skipped.erase(real);
  return &files[real];
}

void Survey::add(File &file, Sighting sighting) {
  Json all{sighting.loops, sighting.problems};
  for (const Loop &loop : sighting.loops) // A loop's JSON leaves these out.
    all.push_back(loop.checks);
  const ContentKey content = contentKey(serialize(all));
  // Compiles end in any order, and the report must not.
  if (const auto [known, isNew] = file.sightings.try_emplace(content);
      isNew || sighting.includer < known->second.includer)
    known->second = std::move(sighting);
}

std::vector<path> Survey::share() const {
  std::map<path, path> sorted;
  for (const auto &[name, file] : files)
    sorted[name.lexically_proximate(folder)] = name;
  std::vector<path> own;
  for (std::size_t turn = 0; const auto &[nearby, name] : sorted)
    if (turn++ % shard.count == shard.index - 1)
      own.push_back(name);
  return own;
}

Outcome Survey::conclude(const AuditParams &params) {
  Outcome outcome;
  std::set<path> reviewed;
  for (auto &[path, skip] : skipped)
    outcome.skipped.push_back(std::move(skip));
  for (const path &path : share()) {
    File &file = files.at(path);
    if (!file.isGiven && !file.isIncluded) {
      outcome.skipped.push_back({path, "not-included"});
      continue;
    }
    Target target{path, file.text.value_or(""), file.isIr};
    target.comments = file.isIr && path.extension() != ".bc" ? commentsOfIr(target.text)
                                                             : std::move(file.comments);
    for (auto &[content, sighting] : file.sightings)
      target.sightings.push_back(std::move(sighting));
    std::ranges::sort(target.sightings, {}, &Sighting::includer);
    review(std::move(target), params.policy, outcome);
    if (params.evidence && path.extension() != ".bc")
      outcome.files.back().text = std::move(file.text);
    outcome.files.back().command = std::move(file.command);
    reviewed.insert(path);
  }
  for (Notice &notice : unchecked.noticesIn(reviewed))
    outcome.add(std::move(notice), params.policy);
  factUses.report(reviewed, shard.count > 1, params.policy, outcome);
  return outcome;
}

} // namespace scevd::auditing
