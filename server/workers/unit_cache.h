#pragma once

#include "server/workers/widenings.h"

namespace scevd {

class UnitCache;

/// The daemon's handle on a unit, with its latest answers. A worker may or may not hold the unit
/// itself. Both go with the last reference, so whoever waits for a reply keeps one.
class ResidentUnit {
public:
  ResidentUnit(UnitCache &cache, ContentKey key, bool isFunction);
  ResidentUnit(const ResidentUnit &) = delete;
  ResidentUnit &operator=(const ResidentUnit &) = delete;
  ~ResidentUnit();

  /// `source` is the text that the unit was acquired with. Equal questions with one deadline share
  /// a job, unless it may be waiting behind the slow jobs of a whole module.
  PendingReply ask(IrUnitText source, const Question &question,
                   const std::shared_ptr<Requester> &requester);
  /// Remembers the reply on a ticket from ask(), if a worker gave it.
  void keep(const PendingReply &ticket);

  [[nodiscard]] ContentKey key() const { return content; }

private:
  friend UnitCache;

  struct OpenQuestion {
    std::string question;
    bool interactive = false;
    Seconds deadline{};
    std::weak_ptr<Ticket> ticket;
  };
  struct KeptReply {
    std::string question;
    std::string encoded;

    [[nodiscard]] std::size_t bytes() const {
      return sizeof(KeptReply) + question.size() + encoded.size();
    }
  };

  void forgetOldestReply();

  UnitCache &cache;
  ContentKey content;
  UnitId id;
  bool isFunction;
  std::vector<OpenQuestion> open;
  std::vector<KeptReply> replies;
  /// In the cache's `answered`, while there are replies.
  std::list<ResidentUnit *>::iterator place;
};

/// A request's result as it was sent. It counts against the cache limit, and may give way to that.
class KeptResult {
public:
  KeptResult(UnitCache &cache, std::string request, std::string json, std::size_t units);
  KeptResult(const KeptResult &) = delete;
  KeptResult &operator=(const KeptResult &) = delete;
  ~KeptResult() { forget(); }

  void forget();

  std::string request;
  /// Empty once it is forgotten.
  std::string json;
  /// How many it came from.
  std::size_t units;

private:
  UnitCache &cache;
  std::list<KeptResult *>::iterator place;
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
    std::uint64_t optimised = 0;
    std::uint64_t units = 0;
  };

  explicit UnitCache(WorkerPool &workers) : widenings(workers), workers(workers) {}

  std::shared_ptr<ResidentUnit> acquire(const IrUnitText &source);

  /// The reply to a job that rests on no resident unit, by the job's content.
  [[nodiscard]] std::optional<JobReply> findReply(ContentKey job) const;
  void keepReply(ContentKey job, const std::string &encoded);

  /// What counts against the cache limit: answers and results here, and units in the workers.
  [[nodiscard]] std::size_t bytes() const { return replyBytes + workers.unitBytes(); }
  /// Answers and units that gave way to the limit.
  [[nodiscard]] std::uint64_t evictions() const { return evictedReplies + workers.evictions(); }

  Counters counters;
  Widenings widenings;

private:
  friend KeptResult;
  friend ResidentUnit;

  void trimReplies();

  WorkerPool &workers;
  std::map<ContentKey, std::weak_ptr<ResidentUnit>> units;
  /// The units that have replies, the least recently used first.
  std::list<ResidentUnit *> answered;
  /// The oldest first. They go before any reply, since they are soon made again from those.
  std::list<KeptResult *> results;
  /// Of both.
  std::size_t replyBytes = 0;
  std::uint64_t evictedReplies = 0;
  UnitId lastId = 0;
  /// After `results`, which they leave when they go.
  std::map<ContentKey, KeptResult> repliesByJob;
  /// The forgotten ones are swept out when there are this many.
  std::size_t sweepAt = 0;
};

} // namespace scevd
