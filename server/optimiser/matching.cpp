#include "server/optimiser/matching.h"

#include "server/compiling/compiler.h"
#include "server/documents/position_encoding.h"

#include <set>

namespace scevd {
namespace {

std::vector<Instance> instancesOf(const Loop &loop, const Findings &findings) {
  const auto found = findings.instances.find(loop.id);
  return found != findings.instances.end()
             ? found->second
             : std::vector<Instance>{{loop.id, loop.function, loop.displayName}};
}

class Matcher {
public:
  Matcher(const Findings &findings, const std::vector<OptimisedFunction> &functions,
          const Outline &text, PositionEncoding encoding)
      : findings(findings), text(text), encoding(encoding) {
    for (const OptimisedFunction &function : functions)
      for (const OptimisedLoop &loop : function.loops)
        if (!loop.isOfJumps)
          optimised[{function.linkageName, startOf(loop)}].push_back(&loop);
    for (const Loop &loop : findings.answer.loops)
      if (loop.range &&
          std::ranges::count(loop.tripCount.reasons, Code::NeverRepeats, &Reason::code) == 0)
        for (const Instance &instance : instancesOf(loop, findings))
          written[{instance.function, loop.range->start}].push_back(loop.id);
    std::vector<std::pair<Key, const OptimisedLoop *>> ofJumps;
    for (const OptimisedFunction &function : functions)
      for (const OptimisedLoop &loop : function.loops)
        if (const auto key =
                loop.isOfJumps ? labelAround(function.linkageName, startOf(loop)) : std::nullopt)
          ofJumps.emplace_back(*key, &loop);
    for (const auto &[key, loop] : ofJumps)
      optimised[key].push_back(loop);
  }

  void add(const Loop &loop, Matched &matched) const {
    Remark remark;
    std::vector<LoopCopy> copies;
    for (const Instance &instance : instancesOf(loop, findings)) {
      const OptimisedLoop *own = find(loop, instance.function);
      if (own == nullptr)
        continue;
      if (copies.empty())
        for (const Expansion &expansion : own->expansions)
          addExpansion(expansion, loop, matched);
      if (remark.missed.empty())
        remark = own->remark;
      if (own->remark.copies.empty())
        copies.push_back({own->remark, instance.displayName});
      copies.insert(copies.end(), own->remark.copies.begin(), own->remark.copies.end());
    }
    if (copies.empty())
      remark.missed.push_back(
          {"scevd", "The optimiser was not seen to meet this loop. Its function may be unused "
                    "here, or it never repeats, or a jump enters it."});
    else
      settleFate(remark, std::move(copies));
    finish(remark, loop);
    matched.remarks.push_back(std::move(remark));
  }

private:
  using Key = std::pair<std::string, Position>;

  [[nodiscard]] Position startOf(const OptimisedLoop &loop) const {
    return shown(loop.remark.range.value().start);
  }

  /// The innermost loop around the place that no start has been matched with.
  [[nodiscard]] std::optional<Key> labelAround(const std::string &function, Position place) const {
    std::optional<Key> innermost;
    for (const Loop &loop : findings.answer.loops)
      if (const Key key{function, loop.range.value_or(Range()).start};
          loop.range && loop.range->contains(place) && written.contains(key) &&
          !optimised.contains(key))
        innermost = std::max(innermost.value_or(key), key);
    return innermost;
  }

  /// The loops of one macro share their start, and are told apart by their order.
  [[nodiscard]] const OptimisedLoop *find(const Loop &loop, const std::string &function) const {
    const Key key{function, loop.range.value_or(Range()).start};
    const auto all = optimised.find(key);
    const auto ids = written.find(key);
    if (all == optimised.end() || ids == written.end() || all->second.size() != ids->second.size())
      return nullptr;
    const auto place = std::ranges::find(ids->second, loop.id);
    return place != ids->second.end() ? all->second[place - ids->second.begin()] : nullptr;
  }

  void addExpansion(Expansion expansion, const Loop &loop, Matched &matched) const {
    expansion.loop = loop.id;
    expansion.range = expansion.range ? wordAt(expansion.range->start) : loop.head;
    matched.expansions.push_back(std::move(expansion));
  }

  void finish(Remark &remark, const Loop &loop) const {
    remark.loop = loop.id;
    remark.function = loop.function;
    remark.displayName = loop.displayName;
    remark.label = loop.label;
    remark.uri = loop.uri;
    remark.range = loop.range;
    const std::vector<Reason> &reasons = loop.tripCount.reasons;
    bool hasCause = reasons.empty();
    for (Missed &missed : remark.missed) {
      missed.range = missed.range ? wordAt(missed.range->start) : loop.head;
      if (missed.uncounted && !std::exchange(hasCause, true)) {
        missed.text += " " + reasons[0].text;
        missed.range = reasons[0].range;
      }
    }
    for (Reload &reload : remark.reloads)
      reload.range = wordAt(reload.range.value().start);
  }

  [[nodiscard]] Position shown(Position place) const {
    place.character += place.line == 0 ? hiddenBytes(text) : 0;
    return fromBytes(text, place, encoding);
  }

  /// LLVM points at a member's name. This gives all of `p->rows.size`.
  [[nodiscard]] Range wordAt(Position place) const {
    const std::string_view line =
        text.line(place.line).substr(place.line == 0 ? hiddenBytes(text) : 0);
    const auto isInName = [&](std::size_t at) {
      return at < line.size() &&
             (std::isalnum(static_cast<unsigned char>(line[at])) != 0 || line[at] == '_' ||
              line[at] == '.' || line.substr(at).starts_with("->") ||
              (at > 0 && line.substr(at - 1).starts_with("->")));
    };
    Range word{place, {place.line, place.character + 1}};
    while (isInName(place.character) && isInName(word.start.character - 1))
      --word.start.character;
    while (isInName(word.end.character))
      ++word.end.character;
    return {shown(word.start), shown(word.end)};
  }

  const Findings &findings;
  const Outline &text;
  PositionEncoding encoding;
  std::map<Key, std::vector<const OptimisedLoop *>> optimised;
  std::map<Key, std::vector<std::string>> written;
};

} // namespace

Matched match(const Findings &findings, const std::vector<OptimisedFunction> &functions,
              const Outline &text, PositionEncoding encoding) {
  const Matcher matcher(findings, functions, text, encoding);
  Matched matched;
  for (const Loop &loop : findings.answer.loops)
    matcher.add(loop, matched);
  return matched;
}

std::vector<std::string> functionsOf(const Findings &findings) {
  std::set<std::string> names;
  for (const Loop &loop : findings.answer.loops)
    for (const Instance &instance : instancesOf(loop, findings))
      names.insert(instance.function);
  return {names.begin(), names.end()};
}

} // namespace scevd
