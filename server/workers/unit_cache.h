#pragma once

#include "server/workers/worker_pool.h"

#include <deque>

namespace scevd {

/// A 128-bit hash, which stands for the content.
using ContentKey = std::pair<std::uint64_t, std::uint64_t>;
ContentKey contentKey(std::string_view bytes, std::uint64_t seed = 0);
ContentKey contentKey(const IrUnitText &source);

class UnitCache;

/// The daemon's handle on a unit in a worker, with its latest answers. The unit is dropped with the
/// last reference, so whoever waits for a reply keeps one.
class ResidentUnit {
public:
  ResidentUnit(UnitCache &cache, ContentKey key, bool isFunction);
  ResidentUnit(const ResidentUnit &) = delete;
  ResidentUnit &operator=(const ResidentUnit &) = delete;
  ~ResidentUnit();

  /// `source` is the text that the unit was acquired with. Equal questions share one reply.
  PendingReply ask(IrUnitText source, const Question &question);

  [[nodiscard]] ContentKey key() const { return content; }

private:
  UnitCache &cache;
  ContentKey content;
  UnitId id;
  bool isFunction;
  std::deque<std::pair<std::string, PendingReply>> replies;
};

/// Units by content, shared by all documents and connections. A unit that is found here cannot be
/// out of date, whatever was edited.
class UnitCache {
public:
  /// Of function units: the unit for the rest of a module is not counted.
  struct Counters {
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
    std::uint64_t invalidations = 0;
    std::uint64_t units = 0;
  };

  explicit UnitCache(WorkerPool &workers) : workers(workers) {}

  std::shared_ptr<ResidentUnit> acquire(const IrUnitText &source);

  Counters counters;

private:
  friend ResidentUnit;

  WorkerPool &workers;
  std::map<ContentKey, std::weak_ptr<ResidentUnit>> units;
  UnitId lastId = 0;
};

} // namespace scevd
