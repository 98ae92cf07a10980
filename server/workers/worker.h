#pragma once

// The pool's record of one worker.

#include "server/workers/job_queue.h"
#include "server/workers/worker_process.h"

namespace scevd {

struct Worker {
  using Clock = std::chrono::steady_clock;

  Worker(const Executor &executor, const std::filesystem::path &program)
      : process(executor, program) {}

  /// For when the first job has changed.
  void startFirstJob() {
    countedUntil = Clock::now();
    running = unwanted = {};
    if (const PendingReply ticket = jobs.empty() ? nullptr : jobs.front().ticket.lock())
      ticket->started = true;
  }

  WorkerProcess process;
  /// Sent and not yet answered, all for one request but for a compile at the end. The worker is
  /// busy with the first.
  std::deque<Assignment> jobs;
  /// How long the first job has run, and how much of that with nobody waiting for it.
  Seconds running{};
  Seconds unwanted{};
  Clock::time_point countedUntil;
  std::size_t units = 0;
  /// The files that it compiled last, whose preambles it may have. The oldest is first.
  std::deque<std::string> compiled;
  /// It has finished no job, so all its memory is due to the one that it runs.
  bool fresh = true;
  bool removed = false;
};

} // namespace scevd
