#include "server/compiling/compilation.h"

#include <algorithm>

namespace scevd {

void Compilation::inheritUnits(const Compilation &earlier, UnitCache &cache) {
  std::map<ContentKey, std::shared_ptr<ResidentUnit>> held;
  for (const auto &unit : earlier.units)
    if (unit)
      held.emplace(unit->key(), unit);
  for (std::size_t i = 0; i < units.size() && !held.empty(); ++i)
    if (auto same = held.extract(contentKey(result.functions[i].unit)))
      units[i] = std::move(same.mapped());
  cache.counters.invalidations += held.size();
}

std::shared_ptr<Compilations::Slot> Compilations::slotFor(const std::string &options) {
  constexpr std::size_t mostSlots = 4;
  if (const auto found = std::ranges::find(slots, options, &Slot::options); found != slots.end()) {
    std::rotate(found, found + 1, slots.end());
    return slots.back();
  }
  if (slots.size() == mostSlots)
    slots.erase(slots.begin());
  return slots.emplace_back(std::make_shared<Slot>(Slot{options}));
}

} // namespace scevd
