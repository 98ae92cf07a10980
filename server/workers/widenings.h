#pragma once

#include "server/workers/worker_pool.h"

namespace scevd {

/// The results of widen(), by the content of its modules, and shared by all connections.
class Widenings {
public:
  explicit Widenings(WorkerPool &workers) : workers(workers) {}

  /// The latest result for the content, or its job under way; else a new job, from `makeJob`.
  PendingReply ask(ContentKey content, Seconds deadline, const std::function<Job()> &makeJob);
  /// Remembers the reply on a ticket from ask(), if a worker gave it.
  void keep(ContentKey content, const PendingReply &ticket);

private:
  WorkerPool &workers;
  std::map<std::pair<ContentKey, Seconds>, std::weak_ptr<Ticket>> running;
  /// The least recently used first.
  std::deque<std::pair<ContentKey, PendingReply>> kept;
};

} // namespace scevd
