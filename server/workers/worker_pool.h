#pragma once

#include "protocol/queries.h"
#include "server/workers/job_queue.h"

#include <filesystem>
#include <list>
#include <unordered_map>

namespace scevd {

struct Worker;

/// Gives jobs to workers (worker_pool.cpp), and replaces the workers that die or pass a limit
/// (supervision.cpp). Every job whose ticket is still held gets a reply.
class WorkerPool {
public:
  /// Starts the workers. Throws std::system_error if it cannot.
  WorkerPool(Executor executor, std::filesystem::path program, std::size_t count,
             PoolLimits limits = {});

  /// A job on a unit carries the unit's source, which is sent only to a worker that lacks it.
  PendingReply submit(Job job, ContentKey content, std::shared_ptr<Requester> requester);
  PendingReply disassemble(std::string bitcode);
  /// Goes to the worker that compiled the file last, unless that is in a long job.
  PendingReply compile(SourceRequest request, Seconds deadline);
  /// Whether a worker is compiling the file. Its preamble is then worth the wait.
  [[nodiscard]] bool isCompiling(const std::string &path) const;
  /// Likewise for any file, but for those of an audit.
  [[nodiscard]] bool isCompiling() const;
  /// Frees a unit, after any questions that are under way.
  void drop(UnitId unit);
  /// Kills the workers for good.
  void stop();

  [[nodiscard]] std::size_t size() const { return wanted; }
  [[nodiscard]] const PoolLimits &limits() const { return allowed; }
  [[nodiscard]] std::vector<WorkerStats> stats() const;
  /// Workers that died or were killed.
  [[nodiscard]] std::uint64_t restarts() const { return restartCount; }
  /// Units that gave way to the cache limit.
  [[nodiscard]] std::uint64_t evictions() const { return evictionCount; }
  /// An estimate of the units in all workers.
  [[nodiscard]] std::size_t unitBytes() const { return heldBytes; }
  /// The workers' part of the cache limit. The rest is for answers.
  [[nodiscard]] std::size_t unitBudget() const { return allowed.cacheMemoryBytes / 4 * 3; }

  /// Notified when a worker ends a compile, or is lost.
  Condition compileEnded;

private:
  enum class Cause : std::uint8_t { Crash, Killed, NoStart, Deadline, Memory, Abandoned };

  struct HeldUnit {
    UnitId id = 0;
    Worker *worker = nullptr;
    std::size_t bytes = 0;
  };

  void dispatch();
  [[nodiscard]] Worker *workerFor(const Assignment &assignment) const;
  [[nodiscard]] Worker *keeperOfPreamble(const std::string &path) const;
  void notePreamble(Worker &worker, const std::string &path);
  void send(Worker &worker, Assignment assignment);
  void complete(Worker &worker, JobReply reply, std::string encoded);
  bool hold(Worker &worker, const Job &job);
  void trimUnits(const Assignment &done, const JobReply &reply);

  Worker &startWorker();
  Worker *tryToStartWorker();
  void fill();
  Task<> listen(std::shared_ptr<Worker> worker);
  Task<> watch();
  void inspect(Worker &worker);
  void addSpareIfStuck();
  void remove(Worker &worker);
  void replace(Worker &worker, Cause cause);
  [[nodiscard]] std::string describe(Worker &worker, Cause cause) const;
  void judge(Assignment lost, Cause cause, bool workerWasFresh, const std::string &event);

  Executor executor;
  std::filesystem::path program;
  std::size_t wanted;
  PoolLimits allowed;
  /// More than wanted while there are spares.
  std::vector<std::shared_ptr<Worker>> workers;
  JobQueue queue;
  Quarantine quarantine;
  bool watching = false;

  /// The least recently used first.
  std::list<HeldUnit> held;
  std::unordered_map<UnitId, std::list<HeldUnit>::iterator> heldById;
  std::size_t heldBytes = 0;
  std::uint64_t restartCount = 0;
  std::uint64_t evictionCount = 0;
};

} // namespace scevd
