#include "clients/cli/commands/included_loops.h"

#include <nlohmann/json.hpp>

#include <set>

namespace scevd::cli {
namespace {

Position startOf(const Loop &loop) { return loop.range.value_or(Range()).start; }

bool lacksCode(const Loop &loop) {
  return std::ranges::count(loop.tripCount.reasons, Code::NotInstantiated, &Reason::code) > 0;
}

/// Removes the entries of other files.
std::vector<Json> takeOthers(Json &list, const std::string &own) {
  std::vector<Json> others;
  for (Json &entry : std::exchange(list, Json::array()))
    if (entry.value("uri", Json()).is_string() && entry["uri"] != own)
      others.push_back(std::move(entry));
    else
      list.push_back(std::move(entry));
  return others;
}

} // namespace

void IncludedLoops::moveFrom(Json &result, const std::string &own) {
  if (!result.contains("loops"))
    return;
  const Instances instances = result.at("instances");
  std::map<std::pair<std::string, std::string>, std::vector<Loop>> functions;
  for (const Json &loop : takeOthers(result["loops"], own))
    functions[{loop["uri"], loop["function"]}].push_back(loop);
  for (auto &[name, loops] : functions) {
    File &file = files[name.first];
    Json claims = Json::array();
    for (const Loop &loop : loops) {
      claims.push_back(Json::array({startOf(loop), loop.tripCount, loop.total}));
      if (instances.contains(loop.id))
        file.instances.insert(*instances.find(loop.id));
      result["instances"].erase(loop.id);
    }
    file.functions.try_emplace({startOf(loops[0]), serialize(claims)}, std::move(loops));
  }
  for (const Json &problem : takeOthers(result["problems"], own))
    files[problem["uri"]].problems.emplace(serialize(problem), problem);
}

std::map<std::string, Json> IncludedLoops::take() {
  std::map<std::string, Json> results;
  for (auto &[uri, file] : std::exchange(files, {})) {
    std::set<Position> withCode;
    LoopsResult result;
    for (auto &[key, loops] : file.functions)
      for (Loop &loop : loops) {
        if (!lacksCode(loop))
          withCode.insert(startOf(loop));
        result.loops.push_back(std::move(loop));
      }
    std::erase_if(result.loops, [&](const Loop &loop) {
      return lacksCode(loop) && withCode.contains(startOf(loop));
    });
    for (auto &[text, problem] : file.problems)
      result.problems.push_back(std::move(problem));
    result.instances = std::move(file.instances);
    results[uri] = result;
  }
  return results;
}

} // namespace scevd::cli
