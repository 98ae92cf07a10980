#include "server/workers/worker_pool.h"

#include "server/workers/worker_process.h"

#include <spdlog/spdlog.h>

#include <unordered_set>

namespace scevd {

struct WorkerPool::Assignment {
  /// With its source, so that any worker can take it.
  Job job;
  PendingReply reply;
  bool retried = false;
};

struct WorkerPool::Worker {
  Worker(const Executor &executor, const std::filesystem::path &program)
      : process(executor, program) {}

  WorkerProcess process;
  /// Sent and not yet answered. The worker is busy with the first.
  std::deque<Assignment> queue;
  std::unordered_set<UnitId> units;
};

WorkerPool::WorkerPool(Executor executor, std::filesystem::path program, std::size_t count)
    : executor(std::move(executor)), program(std::move(program)), wanted(count) {
  while (workers.size() < wanted)
    startWorker();
}

PendingReply WorkerPool::ask(UnitId unit, IrUnitText source, Question question) {
  return submit({.unit = unit, .question = std::move(question), .source = std::move(source)});
}

PendingReply WorkerPool::disassemble(std::string bitcode) {
  return submit({.kind = Job::Kind::Disassemble, .bitcode = std::move(bitcode)});
}

void WorkerPool::drop(UnitId unit) {
  if (Worker *holder = holderOf(unit)) {
    holder->units.erase(unit);
    holder->process.send({.kind = Job::Kind::Drop, .unit = unit});
  }
}

void WorkerPool::stop() {
  wanted = 0;
  for (const auto &worker : workers)
    worker->process.end();
}

std::vector<WorkerStats> WorkerPool::stats() const {
  std::vector<WorkerStats> all;
  all.reserve(workers.size());
  for (const auto &worker : workers)
    all.push_back({worker->process.pid(), worker->units.size()});
  return all;
}

void WorkerPool::startWorker() {
  workers.push_back(std::make_shared<Worker>(executor, program));
  spawn(executor, supervise(workers.back()));
}

void WorkerPool::fill() {
  try {
    while (workers.size() < wanted)
      startWorker();
  } catch (const std::system_error &error) {
    spdlog::error("{}", error.what());
  }
}

PendingReply WorkerPool::submit(Job job) {
  auto reply = std::make_shared<Future<JobReply>>();
  assign({std::move(job), reply});
  return reply;
}

void WorkerPool::assign(Assignment assignment) {
  fill();
  Job &job = assignment.job;
  if (workers.empty()) {
    assignment.reply->set(
        {.status = JobReply::Status::Crashed, .text = "cannot start " + program.string()});
  } else if (Worker *holder = holderOf(job.unit)) {
    holder->process.send({.unit = job.unit, .question = job.question});
    holder->queue.push_back(std::move(assignment));
  } else {
    Worker &idlest = **std::ranges::min_element(workers, {}, [](const auto &worker) {
      return std::pair(worker->queue.size(), worker->units.size());
    });
    if (job.kind == Job::Kind::Ask)
      idlest.units.insert(job.unit);
    idlest.process.send(job);
    idlest.queue.push_back(std::move(assignment));
  }
}

WorkerPool::Worker *WorkerPool::holderOf(UnitId unit) const {
  for (const auto &worker : workers)
    if (worker->units.contains(unit))
      return worker.get();
  return nullptr;
}

Task<> WorkerPool::supervise(std::shared_ptr<Worker> worker) {
  while (true) {
    std::optional<JobReply> reply = co_await worker->process.receive();
    if (!reply || worker->queue.empty())
      break;
    worker->queue.front().reply->set(std::move(*reply));
    worker->queue.pop_front();
  }
  replace(*worker);
}

void WorkerPool::replace(Worker &dead) {
  const std::string ending = dead.process.end();
  std::erase_if(workers, [&](const auto &worker) { return worker.get() == &dead; });
  spdlog::warn("worker {} ended with {}, and had {} jobs", dead.process.pid(), ending,
               dead.queue.size());
  // One that cannot even start is tried again only for a job, or this would spin.
  if (dead.process.started())
    fill();

  for (Assignment &assignment : dead.queue) {
    const bool suspect = &assignment == &dead.queue.front() || !dead.process.started();
    if (suspect && std::exchange(assignment.retried, true))
      assignment.reply->set(
          {.status = JobReply::Status::Crashed, .text = "its worker ended with " + ending});
    else
      assign(std::move(assignment));
  }
}

} // namespace scevd
