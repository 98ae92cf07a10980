#include "server/queries/stored_results.h"

#include "server/queries/scopes.h"

namespace scevd {
namespace {

constexpr std::size_t manySections = 1000;

Task<std::string> run(Session &session, Job job) {
  WorkerPool &workers = session.services.workers;
  const ContentKey content = contentKey(job.key);
  const PendingReply ticket = workers.submit(
      std::move(job), content,
      std::make_shared<Requester>(Requester{.deadline = workers.limits().compileDeadline}));
  const JobReply *reply = co_await ticket->get();
  co_return reply->status == JobReply::Status::Done ? reply->text : "";
}

} // namespace

std::optional<std::string> keyForStore(const Snapshot &text, const QueryParams &params,
                                       const std::string &request) {
  if (text.compilation || text.version || params.scope == Scope::Function || params.function ||
      params.position || text.outline->sections().size() < manySections)
    return std::nullopt;
  static const ContentKey build = identityOfBuild();
  const ContentKey content = contentKey(Program{{"", text}});
  std::string key = request + (text.fromBitcode ? " bitcode" : "");
  for (const std::uint64_t part : {build.first, build.second, content.first, content.second})
    key += ' ' + std::to_string(part);
  return key;
}

Task<std::string> recallResult(Session &session, std::string key) {
  return run(session, {.kind = Job::Kind::Recall, .key = std::move(key)});
}

Task<> storeResult(Session &session, std::string key, std::string json) {
  Job job{.kind = Job::Kind::Keep, .key = std::move(key), .value = std::move(json)};
  co_await run(session, std::move(job));
}

} // namespace scevd
