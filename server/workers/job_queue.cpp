#include "server/workers/job_queue.h"

#include <algorithm>

namespace scevd {
namespace {

constexpr std::size_t overtakingsInARow = 16;
constexpr std::size_t failuresKept = 4096;

} // namespace

Task<const JobReply *> Ticket::get() {
  while (!reply)
    co_await changed.wait();
  co_return &*reply;
}

std::string Assignment::subject() const {
  if (compiles())
    return job.compile.path;
  if (job.kind == Job::Kind::Widen)
    return job.wholeProgram ? "a whole program" : "a whole file";
  if (job.kind == Job::Kind::ListFiles)
    return "a compilation database";
  if (job.kind == Job::Kind::Recall || job.kind == Job::Kind::Keep)
    return "the cache on disk";
  if (job.kind == Job::Kind::SolveCycle)
    return "a cycle of calls";
  if (job.kind == Job::Kind::Reckon)
    return "the work of '" + job.task.displayName + "'";
  if (!job.source)
    return "a bitcode file";
  return job.source->function.empty() ? "the top level of a module"
                                      : "function '" + job.source->function + "'";
}

void Assignment::advance(JobReply part) const {
  const PendingReply claim = ticket.lock();
  if (!claim)
    return;
  if (part.module)
    claim->module = std::move(part.module);
  if (part.earlyFacts)
    for (auto &[function, facts] : *part.earlyFacts)
      claim->earlyFacts[function] = std::move(facts);
  claim->changed.notify();
}

void Assignment::finish(JobReply reply, std::string encoded) const {
  if (const PendingReply claim = ticket.lock()) {
    claim->reply = std::move(reply);
    claim->encoded = std::move(encoded);
    claim->earlyFacts.clear();
    claim->changed.notify();
  }
}

void JobQueue::push(Assignment assignment) { lineOf(assignment).push_back(std::move(assignment)); }

void JobQueue::pushFront(Assignment assignment) {
  lineOf(assignment).push_front(std::move(assignment));
}

Assignment *JobQueue::next() {
  while (!interactive.empty() && interactive.front().abandoned())
    interactive.pop_front();
  std::erase_if(bulk, [](const Assignment &waiting) { return waiting.abandoned(); });
  const auto neediest = std::ranges::min_element(
      bulk, {}, [](const Assignment &waiting) { return waiting.requester->jobsAtWorkers; });
  if (neediest == bulk.end())
    return interactive.empty() ? nullptr : &interactive.front();
  const bool starves = overtakings >= overtakingsInARow && neediest->requester->jobsAtWorkers == 0;
  return interactive.empty() || starves ? &*neediest : &interactive.front();
}

Assignment JobQueue::take(Assignment &assignment) {
  std::deque<Assignment> &line = lineOf(assignment);
  overtakings = assignment.requester->interactive && !bulk.empty() ? overtakings + 1 : 0;
  const auto place =
      std::ranges::find(line, &assignment, [](Assignment &waiting) { return &waiting; });
  Assignment taken = std::move(assignment);
  line.erase(place);
  return taken;
}

std::deque<Assignment> &JobQueue::lineOf(const Assignment &assignment) {
  return assignment.requester->interactive ? interactive : bulk;
}

Quarantine::Key Quarantine::keyOf(const Assignment &assignment) {
  return {assignment.content, assignment.job.question.limits, assignment.job.question.seesFile()};
}

void Quarantine::add(const Assignment &failed, const JobReply &reply) {
  if (find(failed) != nullptr)
    return;
  Key key = keyOf(failed);
  if (failures.insert_or_assign(key, Failure{reply, failed.requester->deadline}).second)
    order.push_back(std::move(key));
  if (order.size() > failuresKept) {
    failures.erase(order.front());
    order.pop_front();
  }
}

const JobReply *Quarantine::find(const Assignment &assignment) const {
  const auto found = failures.find(keyOf(assignment));
  return found != failures.end() && assignment.requester->deadline <= found->second.deadline
             ? &found->second.reply
             : nullptr;
}

} // namespace scevd
