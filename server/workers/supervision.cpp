// The part of WorkerPool that starts workers, watches them, and deals with their ends.

#include "server/workers/worker.h"
#include "server/workers/worker_pool.h"

#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>
#include <spdlog/spdlog.h>

#include <algorithm>

namespace scevd {
namespace {

using namespace std::chrono_literals;

constexpr auto inspectionInterval = 10ms;
/// A longer gap between inspections means that the daemon was held up or suspended, and could not
/// have read a reply. That time is not the job's.
constexpr Seconds longestGap = 250ms;
/// An abandoned job may go on for this long, since a new worker would lose the units of the old.
constexpr Seconds grace = 200ms;
/// An abandoned compile gets longer, since the next one needs the preamble that it builds or uses.
constexpr Seconds compileGrace = 3s;
/// When every worker has been on its job for this long, a request that has none gets a spare.
constexpr Seconds stuckAfter = 40ms;
constexpr std::size_t mostSpares = 4;

/// A widening is abandoned at each edit, and its worker may hold that file's preamble too.
Seconds graceFor(const Job &job) {
  return job.kind == Job::Kind::Compile || job.kind == Job::Kind::Widen ? compileGrace : grace;
}

} // namespace

void WorkerPool::stop() {
  wanted = 0;
  for (const auto &worker : workers)
    worker->process.end();
}

Worker &WorkerPool::startWorker() {
  workers.push_back(std::make_shared<Worker>(executor, program));
  spawn(executor, listen(workers.back()));
  return *workers.back();
}

Worker *WorkerPool::tryToStartWorker() {
  try {
    return wanted > 0 ? &startWorker() : nullptr;
  } catch (const std::system_error &error) {
    spdlog::error("{}", error.what());
    return nullptr;
  }
}

void WorkerPool::fill() {
  while (workers.size() < wanted && tryToStartWorker() != nullptr) {
  }
}

Task<> WorkerPool::listen(std::shared_ptr<Worker> worker) {
  bool madeSense = true;
  try {
    while (true) {
      std::optional<std::string> message = co_await worker->process.receive();
      if (!message || worker->removed)
        break;
      if (worker->jobs.empty())
        throw std::runtime_error("it had no job");
      JobReply reply = decodeReply(*message);
      if (reply.module || reply.earlyFacts)
        worker->jobs.front().advance(std::move(reply));
      else
        complete(*worker, std::move(reply), std::move(*message));
    }
  } catch (const std::exception &error) {
    spdlog::error("worker {} sent a bad reply: {}", worker->process.pid(), error.what());
    madeSense = false;
  }
  if (worker->removed || wanted == 0)
    co_return;

  const WorkerProcess::Ending ending = worker->process.end();
  if (madeSense && ending.wasKilled())
    replace(*worker, Cause::Killed);
  else if (!worker->process.started())
    replace(*worker, Cause::NoStart);
  else
    replace(*worker, ending.ranOutOfMemory() ? Cause::Memory : Cause::Crash);
}

/// Runs while any worker has a job.
Task<> WorkerPool::watch() {
  asio::steady_timer timer(executor);
  const auto isBusy = [](const auto &worker) { return !worker->jobs.empty(); };
  while (wanted > 0) {
    timer.expires_after(inspectionInterval);
    co_await timer.async_wait(asio::use_awaitable);
    for (const auto &worker : std::vector(workers))
      inspect(*worker);
    addSpareIfStuck();
    if (std::ranges::none_of(workers, isBusy))
      break;
  }
  const auto worth = [](const auto &worker) {
    return std::pair(worker->compiled.size(), worker->units);
  };
  while (workers.size() > wanted)
    remove(**std::ranges::min_element(workers, {}, worth));
  watching = false;
}

void WorkerPool::inspect(Worker &worker) {
  const auto now = Worker::Clock::now();
  const Seconds gap = std::min<Seconds>(now - std::exchange(worker.countedUntil, now), longestGap);
  const bool busy = !worker.jobs.empty();
  if (!worker.process.started() || (worker.fresh && !busy))
    return;
  if (busy) {
    worker.running += gap;
    worker.unwanted += worker.jobs.front().abandoned() ? gap : Seconds{};
  }

  if (worker.process.memoryBytes() > allowed.workerMemoryBytes)
    replace(worker, Cause::Memory);
  else if (busy && worker.running > worker.jobs.front().requester->deadline)
    replace(worker, Cause::Deadline);
  else if (busy && worker.unwanted > graceFor(worker.jobs.front().job))
    replace(worker, Cause::Abandoned);
}

void WorkerPool::addSpareIfStuck() {
  const Assignment *next = queue.next();
  if (next != nullptr && (next->requester->interactive || next->requester->jobsAtWorkers == 0) &&
      workers.size() < wanted + mostSpares &&
      std::ranges::all_of(workers, [](const auto &worker) { return worker->running > stuckAfter; }))
    if (const Worker *spare = tryToStartWorker())
      spdlog::info("worker {} is a spare for {}", spare->process.pid(), next->subject());
  dispatch();
}

/// The worker's record lives on until listen() lets go of it.
void WorkerPool::remove(Worker &worker) {
  worker.removed = true;
  worker.process.end();
  for (auto unit = held.begin(); unit != held.end();)
    if (const HeldUnit passed = *unit++; passed.worker == &worker)
      drop(passed.id);
  std::erase_if(workers, [&](const auto &other) { return other.get() == &worker; });
}

void WorkerPool::replace(Worker &worker, Cause cause) {
  const std::string event = describe(worker, cause);
  spdlog::warn("worker {} {} while {}", worker.process.pid(), event,
               worker.jobs.empty() ? "idle" : "on " + worker.jobs.front().subject());
  ++restartCount;
  std::deque<Assignment> lost = std::exchange(worker.jobs, {});
  const bool wasFresh = worker.fresh;
  remove(worker);

  for (const Assignment &assignment : lost)
    --assignment.requester->jobsAtWorkers;
  for (; lost.size() > 1; lost.pop_back())
    queue.pushFront(std::move(lost.back()));
  if (!lost.empty())
    judge(std::move(lost.front()), cause, wasFresh, event);
  // One that cannot even start is tried again only for a job, or this would spin.
  if (cause != Cause::NoStart)
    fill();
  compileEnded.notify();
  dispatch();
}

std::string WorkerPool::describe(Worker &worker, Cause cause) const {
  const WorkerProcess::Ending ending = worker.process.end();
  switch (cause) {
  case Cause::Crash:
    return "crashed with " + ending.text();
  case Cause::Killed:
    return "was killed from outside by " + ending.text();
  case Cause::NoStart:
    return "could not start, and ended with " + ending.text();
  case Cause::Deadline:
    return fmt::format("passed the deadline of {:g} s",
                       worker.jobs.front().requester->deadline.count());
  case Cause::Memory:
    return ending.ranOutOfMemory()
               ? "ran out of the memory that the system allows"
               : fmt::format("passed the memory cap of {} MB", allowed.workerMemoryBytes >> 20);
  case Cause::Abandoned:
    break;
  }
  return "was stopped for a cancelled request";
}

/// Decides what becomes of the job that a worker ended on.
void WorkerPool::judge(Assignment lost, Cause cause, bool workerWasFresh,
                       const std::string &event) {
  const bool limit = cause == Cause::Deadline || cause == Cause::Memory;
  bool guilty = cause == Cause::Deadline || (cause == Cause::Memory && workerWasFresh);
  if (cause == Cause::Crash || cause == Cause::NoStart)
    guilty = std::exchange(lost.crashedOnce, true);

  if (guilty) {
    const JobReply failure{.status =
                               limit ? JobReply::Status::LimitReached : JobReply::Status::Crashed,
                           .text = "its worker " + event};
    // A compile also rests on headers, which no key here stands for.
    if (cause != Cause::NoStart && !lost.compiles()) {
      quarantine.add(lost, failure);
      spdlog::warn("{} is not tried again until it or the limits change", lost.subject());
    }
    lost.finish(failure);
  } else if (Worker *fresh = lost.abandoned() ? nullptr : tryToStartWorker()) {
    send(*fresh, std::move(lost));
  } else {
    queue.pushFront(std::move(lost));
  }
}

} // namespace scevd
