#include "server/workers/unit_cache.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace scevd {
namespace {

constexpr std::size_t repliesPerUnit = 8;

} // namespace

ResidentUnit::ResidentUnit(UnitCache &cache, ContentKey key, bool isFunction)
    : cache(cache), content(std::move(key)), id(++cache.lastId), isFunction(isFunction) {
  cache.counters.units += isFunction ? 1 : 0;
}

ResidentUnit::~ResidentUnit() {
  cache.counters.units -= isFunction ? 1 : 0;
  while (!replies.empty())
    forgetOldestReply();
  cache.units.erase(content);
  cache.workers.drop(id);
}

PendingReply ResidentUnit::ask(IrUnitText source, const Question &question,
                               const std::shared_ptr<Requester> &requester) {
  std::string asked;
  Json::to_msgpack(question, asked);
  if (const auto kept = std::ranges::find(replies, asked, &KeptReply::question);
      kept != replies.end()) {
    cache.answered.splice(cache.answered.end(), cache.answered, place);
    auto ticket = std::make_shared<Ticket>();
    ticket->reply = decodeReply(kept->encoded);
    return ticket;
  }

  std::erase_if(open, [](const OpenQuestion &earlier) { return earlier.ticket.expired(); });
  for (const OpenQuestion &earlier : open)
    if (PendingReply shared = earlier.ticket.lock(); earlier.question == asked &&
                                                     earlier.deadline == requester->deadline &&
                                                     (earlier.interactive || shared->started))
      return shared;
  PendingReply ticket = cache.workers.submit(
      {.unit = id, .question = question, .source = std::move(source)}, content, requester);
  open.push_back({std::move(asked), requester->interactive, requester->deadline, ticket});
  return ticket;
}

void ResidentUnit::keep(const PendingReply &ticket) {
  const auto entry =
      std::ranges::find(open, ticket, [](const OpenQuestion &one) { return one.ticket.lock(); });
  if (entry == open.end())
    return;
  KeptReply reply{std::move(entry->question), std::move(ticket->encoded)};
  open.erase(entry);
  if (reply.encoded.empty() ||
      std::ranges::find(replies, reply.question, &KeptReply::question) != replies.end())
    return;

  if (replies.size() == repliesPerUnit)
    forgetOldestReply();
  if (!replies.empty())
    cache.answered.erase(place);
  place = cache.answered.insert(cache.answered.end(), this);
  cache.replyBytes += replies.emplace_back(std::move(reply)).bytes();
  cache.trimReplies();
}

void ResidentUnit::forgetOldestReply() {
  cache.replyBytes -= replies.front().bytes();
  replies.erase(replies.begin());
  if (replies.empty())
    cache.answered.erase(place);
}

KeptResult::KeptResult(UnitCache &cache, std::string request, std::string json, std::size_t units)
    : request(std::move(request)), json(std::move(json)), units(units), cache(cache),
      place(cache.results.insert(cache.results.end(), this)) {
  cache.replyBytes += this->json.size();
  cache.trimReplies();
}

void KeptResult::forget() {
  if (place == cache.results.end())
    return;
  cache.results.erase(std::exchange(place, cache.results.end()));
  cache.replyBytes -= json.size();
  std::string().swap(json);
}

void UnitCache::trimReplies() {
  const std::size_t budget = workers.limits().cacheMemoryBytes - workers.unitBudget();
  for (; replyBytes > budget; ++evictedReplies)
    if (results.empty())
      answered.front()->forgetOldestReply();
    else
      results.front()->forget();
}

std::optional<JobReply> UnitCache::findReply(ContentKey job) const {
  const auto kept = repliesByJob.find(job);
  if (kept == repliesByJob.end() || kept->second.json.empty())
    return std::nullopt;
  return decodeReply(kept->second.json);
}

void UnitCache::keepReply(ContentKey job, const std::string &encoded) {
  if (repliesByJob.size() >= sweepAt) {
    std::erase_if(repliesByJob, [](const auto &each) { return each.second.json.empty(); });
    sweepAt = 2 * repliesByJob.size();
  }
  repliesByJob.erase(job);
  repliesByJob.try_emplace(job, *this, "", encoded, 1);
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
