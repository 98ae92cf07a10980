#include "server/optimiser/running.h"

#include "server/documents/sync.h"
#include "server/project/files.h"

namespace scevd {

Task<std::shared_ptr<Compilation>> optimise(Session &session, std::string uri, Snapshot text,
                                            CompileOptions options, OptimiserTask task,
                                            Cancellation &cancellation, Progress *progress) {
  CompileOrder order{documentName(uri), std::move(text), buffersFor(session, options),
                     options,           false,           Coverage::WithIncluded};
  order.optimiser = std::move(task);
  Task<std::shared_ptr<Compilation>> compiling =
      compile(session, std::move(order), cancellation, progress);
  std::shared_ptr<Compilation> done = co_await std::move(compiling);
  if (done->failed && done->result.problems.back().code == Code::BadFlags)
    throw BadQuestion(done->result.problems.back().text);
  co_return done;
}

bool hasRun(const Compilation &optimised) {
  return !optimised.failed &&
         std::ranges::count(optimised.result.problems, Code::CompileError, &Problem::code) == 0;
}

} // namespace scevd
