#include "server/documents/document.h"

#include "protocol/limits.h"
#include "protocol/rpc_error.h"
#include "server/documents/line_ends.h"

#include <set>

namespace scevd {
namespace {

constexpr std::size_t resultsPerDocument = 16;

std::size_t sizeOf(const Sections &sections) {
  std::size_t size = 0;
  for (const auto &section : sections)
    size += section->text().size();
  return size;
}

} // namespace

void Document::edit(Range range, std::string_view text, PositionEncoding encoding) {
  range = {toBytes(*outline, range.start, encoding), toBytes(*outline, range.end, encoding)};
  if (asTyped || (isSource() && hasLoneReturn(text))) {
    std::string whole = asTyped ? *asTyped : outline->text();
    const std::size_t start = offsetOf(range.start, whole, *outline);
    whole.replace(start, std::max(offsetOf(range.end, whole, *outline), start) - start, text);
    replaceAllAsTyped(std::move(whole));
  } else {
    if (outline.use_count() > 1) // A query is still reading it.
      outline = std::make_shared<Outline>(*outline);
    const Splice splice = outline->replace(range, text);
    bytes += sizeOf(splice.added) - sizeOf(splice.removed);
    dropChangedUnits(splice);
  }
  if (bytes > maxFileBytes)
    throw RpcError(ErrorCode::RequestFailed,
                   "it is over the limit of " + std::to_string(maxFileBytes) + " bytes");
}

void Document::replaceAll(std::shared_ptr<Outline> text, bool isDisassembly) {
  const std::shared_ptr<Outline> old = std::exchange(outline, std::move(text));
  fromBitcode = isDisassembly;
  bytes = sizeOf(outline->sections());
  asTyped.reset();
  dropChangedUnits({old->sections(), outline->sections()});
}

void Document::replaceAllAsTyped(std::string text) {
  std::string plain = text;
  replaceLoneReturns(plain);
  replaceAll(std::make_shared<Outline>(std::move(plain)));
  if (hasLoneReturn(text))
    asTyped = std::move(text);
}

void Document::setVersion(std::optional<std::int64_t> number) {
  version = number;
  std::exchange(versionEnd, {}).cancel();
  results.clear();
}

std::shared_ptr<ResidentUnit> Document::acquireUnit(const Snapshot &from, const std::string &symbol,
                                                    const UnitText &text) {
  std::shared_ptr<ResidentUnit> unit = cache.acquire(text.source);
  if (symbol.empty())
    rest = unit;
  else if (from.outline == outline)
    hold(symbol, unit, text.dependencies);
  else
    holdIfCurrent(symbol, unit); // Edited since, but perhaps not here.
  return unit;
}

const KeptResult *Document::findResult(const Snapshot &from, const std::string &request) const {
  for (const KeptResult &result : results)
    if (result.request == request && !result.json.empty() && isCurrent(from))
      return &result;
  return nullptr;
}

void Document::keepResult(const Snapshot &from, std::string request, std::string json,
                          std::size_t units) {
  if (!isCurrent(from) || findResult(from, request) != nullptr)
    return;
  if (results.size() == resultsPerDocument)
    results.pop_front();
  results.emplace_back(cache, std::move(request), std::move(json), units);
}

void Document::dropChangedUnits(const Splice &splice) {
  results.clear();
  if (functions.empty())
    return;
  std::set<std::string> suspects;
  for (const Dependency changed : changedDependencies(splice))
    if (const auto serials = readers.find(changed); serials != readers.end())
      for (const std::uint32_t serial : serials->second)
        if (const auto symbol = symbols.find(serial); symbol != symbols.end())
          suspects.insert(symbol->second);
  for (const std::string &symbol : suspects)
    if (!holdIfCurrent(symbol, functions.at(symbol).unit)) {
      release(symbol);
      ++cache.counters.invalidations;
    }
}

/// Whether the function still has this unit. If so, holds it with its present dependencies.
bool Document::holdIfCurrent(const std::string &symbol, std::shared_ptr<ResidentUnit> unit) {
  const auto section = outline->find(symbol);
  if (!section || (*outline)[*section].kind() != EntityKind::Function)
    return false;
  const UnitText text = functionUnit(*outline, *section);
  if (contentKey(text.source) != unit->key())
    return false;
  hold(symbol, std::move(unit), text.dependencies);
  return true;
}

void Document::hold(const std::string &symbol, std::shared_ptr<ResidentUnit> unit,
                    const std::vector<Dependency> &dependencies) {
  if (const auto held = functions.find(symbol);
      held != functions.end() && held->second.dependencies == dependencies) {
    held->second.unit = std::move(unit);
    return;
  }
  release(symbol);
  index(symbol, functions[symbol] = {std::move(unit), dependencies});
}

void Document::release(const std::string &symbol) {
  const auto released = functions.extract(symbol);
  if (released.empty())
    return;
  symbols.erase(released.mapped().serial);
  staleEntries += released.mapped().dependencies.size();
  if (staleEntries * 2 <= entries)
    return;
  readers.clear();
  symbols.clear();
  entries = staleEntries = lastSerial = 0;
  for (auto &[name, held] : functions)
    index(name, held);
}

void Document::index(const std::string &symbol, HeldUnit &held) {
  held.serial = ++lastSerial;
  symbols.emplace(held.serial, symbol);
  for (const Dependency dependency : held.dependencies)
    readers[dependency].push_back(held.serial);
  entries += held.dependencies.size();
}

} // namespace scevd
