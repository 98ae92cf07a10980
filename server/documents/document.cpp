#include "server/documents/document.h"

#include <algorithm>

namespace scevd {
namespace {

constexpr std::size_t resultsPerDocument = 16;

bool intersect(const std::vector<Dependency> &left, const std::vector<Dependency> &right) {
  const bool leftIsShorter = left.size() < right.size();
  return std::ranges::any_of(leftIsShorter ? left : right, [&](Dependency dependency) {
    return std::ranges::binary_search(leftIsShorter ? right : left, dependency);
  });
}

} // namespace

void Document::edit(Range range, std::string_view text, PositionEncoding encoding) {
  if (outline.use_count() > 1) // A query is still reading it.
    outline = std::make_shared<Outline>(*outline);
  range = {toBytes(*outline, range.start, encoding), toBytes(*outline, range.end, encoding)};
  dropChangedUnits(outline->replace(range, text));
}

void Document::replaceAll(std::shared_ptr<Outline> text, bool isDisassembly) {
  const std::shared_ptr<Outline> old = std::exchange(outline, std::move(text));
  fromBitcode = isDisassembly;
  dropChangedUnits({old->sections(), outline->sections()});
}

void Document::setVersion(std::optional<std::int64_t> number) {
  version = number;
  results.clear();
}

std::shared_ptr<ResidentUnit> Document::acquireUnit(const Snapshot &from, const std::string &symbol,
                                                    const UnitText &text) {
  std::shared_ptr<ResidentUnit> unit = cache.acquire(text.source);
  if (symbol.empty())
    rest = unit;
  else if (from.outline == outline)
    functions[symbol] = {unit, text.dependencies};
  else if (HeldUnit held{unit}; survives(symbol, held)) // Edited since, but not here.
    functions[symbol] = std::move(held);
  return unit;
}

const Document::Result *Document::findResult(const Snapshot &from,
                                             const std::string &request) const {
  for (const auto &[earlier, result] : results)
    if (earlier == request && isCurrent(from))
      return &result;
  return nullptr;
}

void Document::keepResult(const Snapshot &from, std::string request, Result result) {
  if (!isCurrent(from) || findResult(from, request) != nullptr)
    return;
  if (results.size() == resultsPerDocument)
    results.pop_front();
  results.emplace_back(std::move(request), std::move(result));
}

void Document::dropChangedUnits(const Splice &splice) {
  results.clear();
  if (functions.empty())
    return;
  const std::vector<Dependency> changed = changedDependencies(splice);
  for (auto held = functions.begin(); held != functions.end();) {
    if (intersect(changed, held->second.dependencies) && !survives(held->first, held->second)) {
      held = functions.erase(held);
      ++cache.counters.invalidations;
    } else {
      ++held;
    }
  }
}

/// Whether the function still has this unit. If so, brings its dependencies up to date.
bool Document::survives(const std::string &symbol, HeldUnit &held) const {
  const auto section = outline->find(symbol);
  if (!section || (*outline)[*section].kind() != EntityKind::Function)
    return false;
  UnitText text = functionUnit(*outline, *section);
  held.dependencies = std::move(text.dependencies);
  return contentKey(text.source) == held.unit->key();
}

} // namespace scevd
