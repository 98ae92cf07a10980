#include "analysis/input/outline/dependencies.h"

#include <algorithm>

namespace scevd {
namespace {

/// For each distinct text of a symbol: how many copies were added, less those removed.
struct Tally {
  std::string_view text;
  const Section *section;
  int balance;
};
using Tallies = std::unordered_multimap<std::string_view, Tally>;

void count(Tallies &tallies, const Section &section, std::string_view text, int copies) {
  const auto [first, end] = tallies.equal_range(section.symbol());
  const auto same = std::find_if(first, end, [&](const auto &e) { return e.second.text == text; });
  if (same != end)
    same->second.balance += copies;
  else
    tallies.emplace(section.symbol(), Tally{text, &section, copies});
}

void countAll(Tallies &tallies, const Sections &sections, int copies) {
  for (const auto &section : sections)
    if (!section->symbol().empty())
      count(tallies, *section, section->text(), copies);
}

} // namespace

Dependency dependencyOn(std::string_view symbol) { return std::hash<std::string_view>{}(symbol); }
Dependency dependencyOnBody(std::string_view function) { return ~dependencyOn(function); }

void sortUnique(std::vector<Dependency> &dependencies) {
  std::ranges::sort(dependencies);
  dependencies.erase(std::ranges::unique(dependencies).begin(), dependencies.end());
}

std::vector<Dependency> changedDependencies(const Splice &splice) {
  Tallies texts;
  countAll(texts, splice.removed, -1);
  countAll(texts, splice.added, 1);

  std::vector<Dependency> changed;
  Tallies headers;
  for (const auto &[symbol, tally] : texts) {
    if (tally.balance == 0)
      continue;
    const bool function = tally.section->kind() == EntityKind::Function;
    changed.push_back(function ? dependencyOnBody(symbol) : dependencyOn(symbol));
    if (function)
      count(headers, *tally.section, tally.section->entity().header, tally.balance);
  }
  for (const auto &[symbol, tally] : headers)
    if (tally.balance != 0)
      changed.push_back(dependencyOn(symbol));
  sortUnique(changed);
  return changed;
}

} // namespace scevd
