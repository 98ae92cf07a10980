#include "server/queries/instances.h"

#include "server/queries/selection.h"

#include <nlohmann/json.hpp>

#include <set>

namespace scevd {
namespace {

/// All that an answer says about a loop, but for the names that tell instances apart.
std::string claimsAbout(const Loop &loop, const Answer &answer) {
  Json claims = loop;
  for (const char *member : {"id", "function", "displayName", "llvm", "beyondLlvm"})
    claims.erase(member);
  const auto addOwn = [&](const auto &list) {
    for (auto entry : list) {
      if (std::exchange(entry.loop, {}) == loop.id)
        claims["details"].push_back(entry);
    }
  };
  addOwn(answer.exitValues);
  addOwn(answer.expansions);
  return serialize(claims);
}

/// The instances of one template, taken in one by one.
class Merger {
public:
  explicit Merger(Instances &instances) : instances(instances) {}

  void take(Answer &answer) {
    std::map<std::string, std::string> standIns;
    const auto redirect = [&](std::optional<std::string> &id) {
      if (const auto found = id ? standIns.find(*id) : standIns.end(); found != standIns.end())
        id = found->second;
    };
    // The loops of one macro share a range, and may be alike without being the same loop.
    std::map<std::string, std::size_t> occurrences;
    for (Loop &loop : answer.loops) {
      redirect(loop.parent);
      const std::string claims = claimsAbout(loop, answer);
      const auto [kept, isNew] = loops.try_emplace({claims, occurrences[claims]++}, loop.id);
      instances[kept->second].push_back({loop.id, loop.function, loop.displayName});
      if (!isNew)
        standIns[loop.id] = kept->second;
    }
    const auto isOfMergedLoop = [&](const auto &entry) { return standIns.contains(entry.loop); };
    std::erase_if(answer.loops, [&](const Loop &loop) { return standIns.contains(loop.id); });
    std::erase_if(answer.exitValues, isOfMergedLoop);
    std::erase_if(answer.expansions, isOfMergedLoop);

    for (ValueEvolution &value : answer.values)
      redirect(value.loop);
    std::erase_if(answer.values, [&](ValueEvolution value) {
      value.function.clear();
      value.llvm.reset();
      return !values.insert(serialize(value)).second;
    });
  }

private:
  Instances &instances;
  std::map<std::pair<std::string, std::size_t>, std::string> loops;
  std::set<std::string> values;
};

} // namespace

Instances mergeInstances(const std::vector<SourceFunction> &functions,
                         const std::vector<std::size_t> &asked, std::vector<Answer> &answers) {
  // Functions that one macro defines share a range too, but not their name.
  std::map<std::tuple<Position, Position, std::string>, std::vector<Answer *>> templates;
  for (std::size_t i = 0; i < asked.size(); ++i) {
    const SourceFunction &function = functions[asked[i]];
    templates[{function.range.start, function.range.end, plainName(function.unit.function)}]
        .push_back(&answers[i]);
  }
  Instances instances;
  for (const auto &[place, group] : templates) {
    if (group.size() == 1)
      continue;
    Merger merger(instances);
    for (Answer *answer : group)
      merger.take(*answer);
  }
  return instances;
}

} // namespace scevd
