#pragma once

// Jobs before they reach a worker: whose turn it is, and which are not to be tried again.

#include "server/rpc/async.h"
#include "server/workers/content_key.h"
#include "server/workers/job.h"
#include "server/workers/pool_limits.h"

#include <deque>

namespace scevd {

/// A claim to a job's reply. The job is abandoned with the last reference.
struct Ticket {
  std::optional<JobReply> reply;
  /// Of a compile, before its reply.
  std::optional<EarlyModule> module;
  /// Of Widen, until its reply. See EarlyFacts.
  FactsByFunction earlyFacts;
  /// The reply as a worker sent it, which is the compact form to keep.
  std::string encoded;
  /// A worker has begun the job, so it waits behind no other.
  bool started = false;
  Condition changed;

  /// The reply, which lives as long as the ticket.
  Task<const JobReply *> get();
};
using PendingReply = std::shared_ptr<Ticket>;

/// The request that jobs are for.
struct Requester {
  /// Someone waits for this one answer, rather than for a whole module's.
  bool interactive = true;
  /// For each job, from when a worker starts on it.
  Seconds deadline{};
  std::size_t jobsAtWorkers = 0;
};

struct Assignment {
  /// With its source, so that any worker can take it.
  Job job;
  /// What is to blame if the job fails.
  ContentKey content;
  std::shared_ptr<Requester> requester;
  std::weak_ptr<Ticket> ticket;
  bool crashedOnce = false;
  /// Whether its worker has to build the unit.
  bool builds = false;

  [[nodiscard]] bool abandoned() const { return ticket.expired(); }
  [[nodiscard]] bool compiles() const { return job.kind == Job::Kind::Compile; }
  [[nodiscard]] bool usesPreamble() const {
    return compiles() && !job.compile.includer && job.compile.coverage == Coverage::File;
  }
  /// For the log: "function 'f'".
  [[nodiscard]] std::string subject() const;
  /// Takes a message that comes ahead of the reply.
  void advance(JobReply part) const;
  void finish(JobReply reply, std::string encoded = {}) const;
};

/// Interactive jobs go first, in order. Of the others, the request with the fewest jobs at the
/// workers is next, and one with none gets a turn even in a flood of interactive jobs.
class JobQueue {
public:
  void push(Assignment assignment);
  /// For a job that had its turn, and lost its worker.
  void pushFront(Assignment assignment);
  /// The job whose turn it is, or null. Discards abandoned ones.
  Assignment *next();
  /// Removes what next() just gave.
  Assignment take(Assignment &assignment);

private:
  std::deque<Assignment> &lineOf(const Assignment &assignment);

  std::deque<Assignment> interactive;
  std::deque<Assignment> bulk;
  std::size_t overtakings = 0;
};

/// The latest failures, by content, ScalarEvolution's limits, and whether there were wider facts.
class Quarantine {
public:
  void add(const Assignment &failed, const JobReply &reply);
  /// The failure that the job would repeat, or null. A longer deadline earns a new try.
  [[nodiscard]] const JobReply *find(const Assignment &assignment) const;

private:
  using Key = std::tuple<ContentKey, Limits, bool>;
  static Key keyOf(const Assignment &assignment);

  struct Failure {
    JobReply reply;
    Seconds deadline{};
  };

  std::map<Key, Failure> failures;
  std::deque<Key> order;
};

} // namespace scevd
