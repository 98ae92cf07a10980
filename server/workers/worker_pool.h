#pragma once

#include "protocol/queries.h"
#include "server/rpc/async.h"
#include "server/workers/job.h"

#include <filesystem>

namespace scevd {

using PendingReply = std::shared_ptr<Future<JobReply>>;

/// Gives jobs to workers, and replaces the workers that die.
///
/// A question goes to the worker that holds its unit, else to the least busy one. Every job gets a
/// reply: one that a worker dies on is tried once more, and then its reply is Crashed.
class WorkerPool {
public:
  /// Starts the workers. Throws std::system_error if it cannot.
  WorkerPool(Executor executor, std::filesystem::path program, std::size_t count);

  PendingReply ask(UnitId unit, IrUnitText source, Question question);
  PendingReply disassemble(std::string bitcode);
  /// Frees a unit, after any questions that are under way.
  void drop(UnitId unit);
  /// Kills the workers for good.
  void stop();

  [[nodiscard]] std::size_t size() const { return wanted; }
  [[nodiscard]] std::vector<WorkerStats> stats() const;

private:
  struct Assignment;
  struct Worker;

  void startWorker();
  void fill();
  PendingReply submit(Job job);
  void assign(Assignment assignment);
  [[nodiscard]] Worker *holderOf(UnitId unit) const;
  Task<> supervise(std::shared_ptr<Worker> worker);
  void replace(Worker &dead);

  Executor executor;
  std::filesystem::path program;
  std::size_t wanted;
  std::vector<std::shared_ptr<Worker>> workers;
};

} // namespace scevd
