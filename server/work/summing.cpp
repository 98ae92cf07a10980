#include "server/work/summing.h"

#include "protocol/rpc_error.h"

#include <asio/post.hpp>
#include <asio/use_awaitable.hpp>

#include <unordered_set>

namespace scevd {
namespace {

/// A larger cycle gets no second round.
constexpr std::size_t largestRevisited = 8;
/// Most of the groups that are under way wait for their callees.
constexpr std::size_t lookahead = 8;

class Summing {
public:
  Summing(Session &session, const CallGraph &graph, const std::vector<CallNode *> &roots,
          const QueryParams &params, Allowance allowance, Request &request)
      : services(session.services), graph(graph), roots(roots.begin(), roots.end()), params(params),
        request(request), allowance(allowance),
        requester(std::make_shared<Requester>(
            Requester{.interactive = false, .deadline = allowance.deadline})) {}

  /// Callees come before their callers, so the earliest group that is under way never waits.
  Task<> run(const std::vector<CallGroup> &groups) {
    std::size_t functions = 0;
    for (const CallGroup &group : groups)
      functions += group.size();
    request.progress.start("Analysing functions", functions);
    std::vector<Future<bool>> areDone(groups.size() + 1);
    const std::function<Task<>(std::size_t)> step = [&](std::size_t i) -> Task<> {
      const std::size_t own = groups[i][0]->group;
      bool isReady = true;
      for (const CallNode *member : groups[i])
        for (const auto &each : member->callees)
          if (const std::size_t other = each.second.callee->group; other != own && isReady)
            isReady = *co_await areDone[other].get();
      try {
        if (isReady)
          co_await sum(groups[i]);
      } catch (...) {
        areDone[own].set(false);
        throw;
      }
      areDone[own].set(isReady);
    };
    co_await forEachConcurrently(groups.size(),
                                 allowance.width == 1 ? 1 : lookahead * allowance.width, step);
  }

  Sums sums;

private:
  Task<> sum(const CallGroup &group) {
    co_await reckonAll(group);
    for (std::size_t i = 0; i < group.size(); ++i)
      request.progress.advance();
    const auto leadsBack = [&](const auto &each) {
      return each.second.callee->group == group[0]->group;
    };
    if (std::ranges::none_of(group[0]->callees, leadsBack))
      co_return;
    // What a draft reads can be followed through the others once it is known what they write.
    const auto readsMemory = [&](const CallNode *each) {
      return sums.replies.at(each).readsMemory;
    };
    if (group.size() <= largestRevisited && std::ranges::any_of(group, readsMemory))
      co_await reckonAll(group);
    co_await solve(group);
  }

  /// No member sees what another gave in the same round.
  Task<> reckonAll(const CallGroup &group) {
    std::vector<WorkReply> replies(group.size());
    std::vector<std::string> drafts;
    for (const CallNode *member : group)
      if (sums.replies.contains(member))
        drafts.push_back(sums.replies[member].summary);
    const std::function<Task<>(std::size_t)> step = [&](std::size_t i) -> Task<> {
      const CallNode &node = *group[i];
      Job job{.kind = Job::Kind::Reckon, .source = unitOf(node), .task = taskFor(node)};
      job.task.cycle = drafts;
      JobReply reply = co_await replyTo(std::move(job));
      if (reply.status == JobReply::Status::Done)
        replies[i] = std::move(reply.work.at(0));
      else
        replies[i] = co_await giveUp(taskFor(node), reply);
    };
    co_await forEachConcurrently(group.size(), allowance.width, step);
    for (std::size_t i = 0; i < group.size(); ++i)
      sums.replies[group[i]] = std::move(replies[i]);
  }

  Task<> solve(const CallGroup &group) {
    Job job{.kind = Job::Kind::SolveCycle};
    for (const CallNode *member : group)
      job.cycle.push_back({sums.replies[member].summary, bindingsOf(*member)});
    JobReply solved = co_await replyTo(std::move(job));
    for (std::size_t i = 0; i < group.size(); ++i) {
      WorkReply &reply = sums.replies[group[i]];
      if (solved.status == JobReply::Status::Done) {
        solved.work.at(i).problems = std::move(reply.problems);
        reply = std::move(solved.work[i]);
      } else {
        WorkTask alone{group[i]->id, group[i]->displayName};
        reply = co_await giveUp(std::move(alone), solved);
      }
    }
  }

  /// Its callers still need a summary, which says that nothing is known.
  Task<WorkReply> giveUp(WorkTask task, const JobReply &failure) {
    const Problem problem = problemOfFailed(failure);
    sums.repeatable = sums.repeatable && failure.status == JobReply::Status::Failed;
    task.failure = {problem.code, "In " + task.displayName + ", " + problem.text + "."};
    Job job{.kind = Job::Kind::Reckon, .task = std::move(task)};
    const auto patient = std::make_shared<Requester>(
        Requester{.deadline = std::max(allowance.deadline, services.workers.limits().deadline)});
    JobReply reply = co_await replyTo(std::move(job), patient);
    if (reply.status != JobReply::Status::Done)
      throw RpcError(ErrorCode::InternalError, problem.text);
    reply.work.at(0).problems.push_back(problem);
    co_return std::move(reply.work[0]);
  }

  Task<JobReply> replyTo(Job job, std::shared_ptr<Requester> special = nullptr) {
    const Executor executor = co_await asio::this_coro::executor;
    co_await asio::post(executor, asio::use_awaitable); // A run of kept replies would never wait.
    request.cancellation.throwIfRequested();
    const ContentKey key = contentKey(encodeJob(job));
    if (std::optional<JobReply> kept = services.units.findReply(key)) {
      ++services.units.counters.hits;
      co_return std::move(*kept);
    }
    ++services.units.counters.misses;
    const PendingReply ticket =
        services.workers.submit(std::move(job), key, special ? special : requester);
    const std::function<bool()> isOpen = [&] { return !ticket->reply; };
    co_await request.cancellation.waitWhile(ticket->changed, isOpen);
    JobReply &reply = ticket->reply.value();
    if (reply.status == JobReply::Status::BadQuestion)
      throw BadQuestion(reply.text);
    if (reply.status == JobReply::Status::Done)
      services.units.keepReply(key, ticket->encoded);
    co_return std::move(reply);
  }

  [[nodiscard]] IrUnitText unitOf(const CallNode &node) const {
    return node.source != nullptr
               ? node.source->unit
               : functionUnit(*graph.fileOf(node).snapshot.outline, node.index).source;
  }

  [[nodiscard]] Bindings bindingsOf(const CallNode &node) const {
    return roots.contains(&node) ? params.bindings : Bindings();
  }

  [[nodiscard]] WorkTask taskFor(const CallNode &node) const {
    WorkTask task{.id = node.id,
                  .displayName = node.displayName,
                  .file = graph.markOf(node.file),
                  .question = {.bindings = bindingsOf(node), .limits = params.limits},
                  .ignoresRanges = !params.bindings.empty(),
                  .targets = node.targets};
    if (const FactsByFunction *facts = graph.fileOf(node).facts;
        facts != nullptr && facts->contains(node.linkageName))
      (graph.isProgram() ? task.question.programFacts : task.question.fileFacts) =
          facts->at(node.linkageName);
    for (const auto &[name, edge] : node.callees) {
      const auto reply = sums.replies.find(edge.callee);
      task.callees[name] = {edge.callee->id,
                            reply != sums.replies.end() ? reply->second.summary : "",
                            edge.callee->group == node.group, edge.assumption};
    }
    return task;
  }

  Services &services;
  const CallGraph &graph;
  std::unordered_set<const CallNode *> roots;
  const QueryParams &params;
  Request &request;
  Allowance allowance;
  std::shared_ptr<Requester> requester;
};

} // namespace

Task<Sums> sumWork(Session &session, CallGraph &graph, const std::vector<CallNode *> &roots,
                   const QueryParams &params, Allowance allowance, Request &request) {
  const std::vector<CallGroup> groups = graph.groupsFrom(roots);
  Summing summing(session, graph, roots, params, allowance, request);
  co_await summing.run(groups);
  co_return std::move(summing.sums);
}

} // namespace scevd
