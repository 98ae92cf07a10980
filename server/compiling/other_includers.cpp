#include "server/compiling/other_includers.h"

namespace scevd {
namespace {

bool hasCode(const SourceFunction &function) { return !function.unit.text.empty(); }

/// A template without code stands for its loops only until it has an instance.
void addInstances(std::vector<SourceFunction> &functions, std::vector<SourceFunction> more) {
  for (SourceFunction &function : more) {
    const auto isAtItsPlace = [&](const SourceFunction &known) {
      return known.range == function.range;
    };
    if (!hasCode(function) || std::ranges::any_of(functions, [&](const SourceFunction &known) {
          return known.unit.function == function.unit.function &&
                 known.unit.text == function.unit.text;
        }))
      continue;
    function.isForeign = true;
    std::erase_if(functions, [&](const SourceFunction &known) {
      return isAtItsPlace(known) && !hasCode(known);
    });
    functions.push_back(std::move(function));
  }
}

} // namespace

Task<std::shared_ptr<Compilation>> withAllInstances(Session &session, CompileOrder order,
                                                    std::shared_ptr<Compilation> first,
                                                    Cancellation &cancellation) {
  const std::vector<std::string> &others = first->result.otherIncluders;
  if (order.options.lendsFiles)
    order.buffers = session.lent.addedTo(std::move(order.buffers));
  if (others.empty())
    co_return first;
  if (first->withAllInstances && first->withAllInstances->inputs.areCurrent(order.buffers))
    co_return first->withAllInstances;

  WorkerPool &workers = session.services.workers;
  const auto start = FileStamp::Clock::now();
  const auto requester =
      std::make_shared<Requester>(Requester{.interactive = false, .deadline = first->deadline});
  std::vector<JobReply> replies(others.size());
  const std::function<Task<>(std::size_t)> step = [&](std::size_t i) -> Task<> {
    Job job{.kind = Job::Kind::Compile, .compile = withTexts(requestFor(session, order), order)};
    job.compile.includer = others[i];
    job.compile.mayRecur = true;
    job.compile.wantsModule = false;
    const PendingReply ticket = workers.submit(std::move(job), {}, requester);
    const std::function<bool()> isOpen = [&] { return !ticket->reply; };
    co_await cancellation.waitWhile(ticket->changed, isOpen);
    replies[i] = std::move(ticket->reply.value());
  };
  co_await forEachConcurrently(others.size(), workers.size(), step);

  auto all = std::make_shared<Compilation>(*first);
  all->serial = nextSerial();
  all->withAllInstances = nullptr;
  all->result.otherIncluders.clear();
  for (std::size_t i = 0; i < others.size(); ++i) {
    JobReply &reply = replies[i];
    if (reply.status != JobReply::Status::Done)
      reply.compiled.problems.push_back({.text = reply.text});
    if (!reply.compiled.problems.empty() && first->result.problems.empty())
      all->result.problems.push_back(
          {.code = Code::NarrowerScope,
           .text = "the instances that " + others[i] +
                   " makes may be missing: " + reply.compiled.problems[0].text});
    addInstances(all->result.functions, std::move(reply.compiled.functions));
    all->inputs.add(Inputs(reply.compiled.dependencies, order.buffers, start, session.confinement));
  }
  std::ranges::sort(all->result.functions, {}, [](const SourceFunction &function) {
    return std::tie(function.range.start, function.unit.function);
  });
  all->units.assign(all->result.functions.size(), nullptr);
  co_return first->withAllInstances = all;
}

} // namespace scevd
