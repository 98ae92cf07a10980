#include "server/workers/worker_pool.h"

#include "server/workers/worker.h"

#include <algorithm>

namespace scevd {
namespace {

/// A whole-module request sends a worker this many jobs ahead, so that it need not wait for the
/// daemon. A job that is sent cannot be overtaken.
constexpr std::size_t jobsAhead = 6;
/// Whole-module requests leave their units in the workers only while all units take less.
constexpr std::size_t bulkUnitBudget = std::size_t{24} << 20;

/// A compile waits behind questions for its preamble, unless one has taken this long already.
constexpr Seconds slowQuestion = std::chrono::milliseconds(40);
constexpr std::size_t preamblesRemembered = 8;

/// A context, a module and its analyses, by the size of the text.
std::size_t estimatedBytes(const IrUnitText &source) {
  return (std::size_t{96} << 10) + (12 * source.text.size()) + source.notes.size();
}

bool runsBulk(const std::shared_ptr<Worker> &worker) {
  return !worker->jobs.empty() && !worker->jobs.front().requester->interactive;
}

} // namespace

WorkerPool::WorkerPool(Executor executor, std::filesystem::path program, std::size_t count,
                       PoolLimits limits)
    : executor(std::move(executor)), program(std::move(program)), wanted(count), allowed(limits) {
  while (workers.size() < wanted)
    startWorker();
}

PendingReply WorkerPool::submit(Job job, ContentKey content, std::shared_ptr<Requester> requester) {
  auto ticket = std::make_shared<Ticket>();
  Assignment assignment{std::move(job), content, std::move(requester), ticket};
  if (const JobReply *failure = quarantine.find(assignment)) {
    assignment.finish(*failure);
  } else {
    queue.push(std::move(assignment));
    dispatch();
  }
  return ticket;
}

PendingReply WorkerPool::disassemble(std::string bitcode) {
  // A module is many functions, so its time grows with its size.
  const double megabytes = static_cast<double>(bitcode.size()) / (1 << 20);
  const Requester requester{.deadline = allowed.deadline + Seconds(10 + (5 * megabytes))};
  const ContentKey content = contentKey(bitcode);
  return submit({.kind = Job::Kind::Disassemble, .bitcode = std::move(bitcode)}, content,
                std::make_shared<Requester>(requester));
}

PendingReply WorkerPool::compile(SourceRequest request, Seconds deadline) {
  const Requester requester{.interactive = !request.isInBackground(), .deadline = deadline};
  return submit({.kind = Job::Kind::Compile, .compile = std::move(request)}, {},
                std::make_shared<Requester>(requester));
}

bool WorkerPool::isCompiling(const std::string &path) const {
  return std::ranges::any_of(workers, [&](const auto &worker) {
    return !worker->jobs.empty() && worker->jobs.back().compiles() &&
           !worker->jobs.back().job.compile.includer &&
           !worker->jobs.back().job.compile.isInBackground() &&
           worker->jobs.back().job.compile.path == path;
  });
}

bool WorkerPool::isCompiling() const {
  return std::ranges::any_of(workers, [](const auto &worker) {
    return !worker->jobs.empty() && worker->jobs.back().usesPreamble();
  });
}

void WorkerPool::drop(UnitId unit) {
  const auto entry = heldById.extract(unit);
  if (entry.empty())
    return;
  Worker &holder = *entry.mapped()->worker;
  if (!holder.removed)
    holder.process.send({.kind = Job::Kind::Drop, .unit = unit});
  --holder.units;
  heldBytes -= entry.mapped()->bytes;
  held.erase(entry.mapped());
}

std::vector<WorkerStats> WorkerPool::stats() const {
  std::vector<WorkerStats> all;
  all.reserve(workers.size());
  for (const auto &worker : workers)
    all.push_back({worker->process.pid(), worker->units, worker->process.memoryBytes()});
  return all;
}

void WorkerPool::dispatch() {
  while (Assignment *next = queue.next()) {
    fill();
    if (const JobReply *failure = quarantine.find(*next))
      queue.take(*next).finish(*failure);
    else if (workers.empty())
      queue.take(*next).finish(
          {.status = JobReply::Status::Crashed, .text = "cannot start " + program.string()});
    else if (Worker *worker = workerFor(*next))
      send(*worker, queue.take(*next));
    else
      break;
  }
}

/// Null if the job has to wait. It never goes behind another request's job, which may be slow:
/// building its unit again elsewhere is the smaller risk.
Worker *WorkerPool::workerFor(const Assignment &assignment) const {
  if (Worker *keeper =
          assignment.usesPreamble() ? keeperOfPreamble(assignment.job.compile.path) : nullptr)
    return keeper;
  const Requester &requester = *assignment.requester;
  const bool mayTakeIdle = requester.interactive || requester.jobsAtWorkers == 0 ||
                           std::cmp_less(std::ranges::count_if(workers, runsBulk), wanted);
  const auto hasRoom = [&](const Worker &worker) {
    if (worker.jobs.empty())
      return mayTakeIdle;
    return !requester.interactive && worker.jobs.size() < jobsAhead &&
           worker.jobs.back().requester == assignment.requester;
  };

  const auto unit = heldById.find(assignment.job.unit);
  if (unit != heldById.end() && hasRoom(*unit->second->worker))
    return unit->second->worker;
  const auto load = [&](const Worker &worker) {
    return std::tuple(worker.jobs.size(), !worker.process.started(),
                      assignment.compiles() ? worker.compiled.size() : worker.units);
  };
  Worker *best = nullptr;
  for (const auto &worker : workers)
    if (hasRoom(*worker) && (best == nullptr || load(*worker) < load(*best)))
      best = worker.get();
  return best;
}

/// Null if there is none, or it will not be free soon.
Worker *WorkerPool::keeperOfPreamble(const std::string &path) const {
  for (const auto &worker : workers)
    if (std::ranges::count(worker->compiled, path) > 0 && worker->running < slowQuestion &&
        (worker->jobs.empty() || worker->jobs.back().job.kind == Job::Kind::Ask))
      return worker.get();
  return nullptr;
}

void WorkerPool::notePreamble(Worker &worker, const std::string &path) {
  std::erase(worker.compiled, path);
  worker.compiled.push_back(path);
  if (worker.compiled.size() > preamblesRemembered)
    worker.compiled.pop_front();
}

void WorkerPool::send(Worker &worker, Assignment assignment) {
  const Job &job = assignment.job;
  if (assignment.usesPreamble())
    notePreamble(worker, job.compile.path);
  assignment.builds = job.kind == Job::Kind::Ask && job.source && hold(worker, job);
  if (job.kind == Job::Kind::Ask && job.source && !assignment.builds)
    worker.process.send({.kind = job.kind, .unit = job.unit, .question = job.question});
  else
    worker.process.send(job);
  ++assignment.requester->jobsAtWorkers;
  worker.jobs.push_back(std::move(assignment));
  if (worker.jobs.size() == 1)
    worker.startFirstJob();
  if (!std::exchange(watching, true))
    spawn(executor, watch());
}

void WorkerPool::complete(Worker &worker, JobReply reply, std::string encoded) {
  const Assignment done = std::move(worker.jobs.front());
  worker.jobs.pop_front();
  worker.fresh = false;
  worker.startFirstJob();
  --done.requester->jobsAtWorkers;
  trimUnits(done, reply);
  done.finish(std::move(reply), std::move(encoded));
  if (done.compiles())
    compileEnded.notify();
  dispatch();
}

/// Records that the job's unit is in this worker, and was just used. Returns whether it is new
/// there.
bool WorkerPool::hold(Worker &worker, const Job &job) {
  if (const auto unit = heldById.find(job.unit);
      unit != heldById.end() && unit->second->worker == &worker) {
    held.splice(held.end(), held, unit->second);
    return false;
  }
  drop(job.unit);
  held.push_back({job.unit, &worker, job.source ? estimatedBytes(*job.source) : 0});
  heldById[job.unit] = std::prev(held.end());
  heldBytes += held.back().bytes;
  ++worker.units;
  return true;
}

/// The daemon keeps the answer, so the unit only speeds up other kinds of question.
void WorkerPool::trimUnits(const Assignment &done, const JobReply &reply) {
  const bool passing = done.builds && !done.requester->interactive &&
                       (reply.answer.loops.empty() || heldBytes > bulkUnitBudget);
  if (passing || reply.status == JobReply::Status::Failed)
    drop(done.job.unit);
  const std::size_t budget = std::min(unitBudget(), allowed.workerMemoryBytes / 2 * wanted);
  for (; heldBytes > budget; ++evictionCount)
    drop(held.front().id);
}

} // namespace scevd
