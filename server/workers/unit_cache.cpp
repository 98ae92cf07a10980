#include "server/workers/unit_cache.h"

#include <nlohmann/json.hpp>
#include <xxhash.h>

namespace scevd {
namespace {

constexpr std::size_t repliesPerUnit = 8;

} // namespace

ContentKey contentKey(std::string_view bytes, std::uint64_t seed) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), seed);
  return {hash.high64, hash.low64};
}

ContentKey contentKey(const IrUnitText &source) {
  // Functions that take each other's block addresses can share a text.
  return contentKey(source.text, contentKey(source.function).first);
}

ResidentUnit::ResidentUnit(UnitCache &cache, ContentKey key, bool isFunction)
    : cache(cache), content(std::move(key)), id(++cache.lastId), isFunction(isFunction) {
  cache.counters.units += isFunction ? 1 : 0;
}

ResidentUnit::~ResidentUnit() {
  cache.counters.units -= isFunction ? 1 : 0;
  cache.units.erase(content);
  cache.workers.drop(id);
}

PendingReply ResidentUnit::ask(IrUnitText source, const Question &question) {
  // A crash may have come from outside, so it is no answer to keep.
  std::erase_if(replies, [](const auto &entry) {
    const auto &reply = entry.second->peek();
    return reply && reply->status == JobReply::Status::Crashed;
  });
  std::string asked;
  Json::to_msgpack(question, asked);
  for (const auto &[earlier, reply] : replies)
    if (earlier == asked)
      return reply;

  if (replies.size() == repliesPerUnit)
    replies.pop_front();
  replies.emplace_back(std::move(asked), cache.workers.ask(id, std::move(source), question));
  return replies.back().second;
}

std::shared_ptr<ResidentUnit> UnitCache::acquire(const IrUnitText &source) {
  const bool isFunction = !source.function.empty();
  const ContentKey key = contentKey(source);
  std::weak_ptr<ResidentUnit> &entry = units[key];
  std::shared_ptr<ResidentUnit> unit = entry.lock();
  if (isFunction)
    ++(unit ? counters.hits : counters.misses);
  if (!unit)
    entry = unit = std::make_shared<ResidentUnit>(*this, key, isFunction);
  return unit;
}

} // namespace scevd
