#include "server/compiling/compiler.h"

#include "analysis/input/outline/syntax/lexer.h"

#include <nlohmann/json.hpp>

namespace scevd {
namespace {

std::uint64_t lastSerial = 0;

Problem problemOf(const JobReply &failure) {
  if (failure.status == JobReply::Status::BadQuestion)
    return {.code = Code::BadFlags, .text = failure.text};
  if (failure.status == JobReply::Status::LimitReached)
    return {.code = Code::LimitReached, .text = "compiling was stopped: " + failure.text};
  return {.code = failure.status == JobReply::Status::Crashed ? Code::Crash : Code::InternalError,
          .text = "compiling failed: " + failure.text};
}

/// Equal for requests that compile the same texts alike.
std::string optionsKey(const SourceRequest &request) {
  const CompileOptions options{request.flags, request.directory, request.database,
                               request.allowedCompilers};
  return serialize(
      Json::array({options, static_cast<int>(request.coverage), request.entry, request.isAudited,
                   request.wantsWork, request.foreignAnnotations, request.includePaths,
                   request.optimiser ? Json(*request.optimiser) : Json(),
                   request.readable ? Json(*request.readable) : Json()}));
}

/// One request's way to its compilation.
class Compiler {
public:
  Compiler(Session &session, CompileOrder given)
      : workers(session.services.workers), cache(session.services.units),
        confinement(session.confinement), order(std::move(given)),
        request(requestFor(session, order)),
        deadline(order.options.compileDeadline.value_or(workers.limits().compileDeadline.count())),
        slot(order.snapshot.document->compilations.slotFor(optionsKey(request))) {}

  Task<std::shared_ptr<Compilation>> run(Cancellation &cancellation, Progress *progress) {
    const std::uint64_t before = lastSerial;
    const std::function<bool()> isInTheWay = [this] {
      return !request.isInBackground() && !shareable() && workers.isCompiling(request.path);
    };
    while (!serves(slot->latest, before)) {
      if (progress != nullptr)
        progress->start("Analysing " + std::filesystem::path(request.path).filename().string(),
                        "compiling");
      std::shared_ptr<Compilation> compilation = shareable();
      if (!compilation && isInTheWay()) {
        co_await cancellation.waitWhile(workers.compileEnded, isInTheWay);
        continue;
      }
      cancellation.throwIfRequested();
      if (!compilation)
        compilation = begin();
      const PendingReply ticket = compilation->ticket;
      const std::function<bool()> isRunning = [&] { return !ticket->reply; };
      const std::function<bool()> isSilent = [&] { return !ticket->reply && !ticket->module; };
      co_await cancellation.waitWhile(ticket->changed, isSilent);
      if (order.onModule && !ticket->reply && ticket->module && ticket->module->hasLoops)
        order.onModule(ticket->module->bitcode);
      co_await cancellation.waitWhile(ticket->changed, isRunning);
      if (compilation->ticket && ticket->reply)
        finish(compilation, *ticket->reply, std::move(ticket->module));
      // One that began before this request may have missed a change that the request must see.
      if (compilation->serial > before || compilation->inputs.areCurrent(order.buffers))
        co_return compilation;
    }
    co_return slot->latest;
  }

private:
  [[nodiscard]] bool givesEnough(const Compilation &other) const {
    return other.text == order.snapshot.outline && (other.wantsModule || !order.wantsModule);
  }

  /// A failure does not tell what it rests on. It stands for an open text, which an editor asks
  /// about all the time, until a known input changes; a file on disk is tried again.
  [[nodiscard]] bool serves(const std::shared_ptr<Compilation> &done, std::uint64_t before) const {
    if (!done || !givesEnough(*done))
      return false;
    if (done->failed &&
        (deadline > done->deadline || (done->serial <= before && !order.snapshot.version)))
      return false;
    return done->inputs.areCurrent(order.buffers);
  }

  [[nodiscard]] std::shared_ptr<Compilation> shareable() const {
    const std::shared_ptr<Compilation> running = slot->running.lock();
    return running && givesEnough(*running) && running->deadline == deadline &&
                   running->buffers == order.buffers
               ? running
               : nullptr;
  }

  std::shared_ptr<Compilation> begin() {
    SourceRequest whole = withTexts(request, order);
    // Of an open text, only the first version is likely to be seen again.
    whole.mayRecur = !order.snapshot.version || !slot->latest;
    auto compilation = std::make_shared<Compilation>(
        Compilation{.serial = nextSerial(),
                    .text = order.snapshot.outline,
                    .start = FileStamp::Clock::now(),
                    .deadline = deadline,
                    .wantsModule = order.wantsModule,
                    .ticket = workers.compile(std::move(whole), deadline),
                    .buffers = order.buffers});
    slot->running = compilation;
    return compilation;
  }

  void finish(const std::shared_ptr<Compilation> &compilation, JobReply &reply,
              std::optional<EarlyModule> module) {
    const std::shared_ptr<Compilation> earlier = slot->latest;
    CompiledSource &result = compilation->result;
    result = std::move(reply.compiled);
    compilation->failed = reply.status != JobReply::Status::Done;
    if (module && !compilation->failed)
      compilation->module = std::move(module->bitcode);
    compilation->moduleKey = contentKey(compilation->module);
    if (compilation->failed) {
      result.problems.push_back(problemOf(reply));
      result.dependencies = earlier ? earlier->inputs.paths() : std::vector<std::string>();
    }
    compilation->inputs =
        Inputs(std::exchange(result.dependencies, {}), std::exchange(compilation->buffers, {}),
               compilation->start, confinement);
    compilation->units.resize(result.functions.size());
    compilation->ticket = nullptr;
    if (slot->running.lock() == compilation)
      slot->running.reset();
    if (earlier && earlier->serial > compilation->serial)
      return;
    if (earlier)
      compilation->inheritUnits(*earlier, cache);
    slot->latest = compilation;
  }

  WorkerPool &workers;
  UnitCache &cache;
  const Confinement *confinement;
  CompileOrder order;
  SourceRequest request;
  Seconds deadline;
  std::shared_ptr<Compilations::Slot> slot;
};

} // namespace

// Relative folders start from the workspace folder that holds the
// file, else from the client's root, or else from the file's own folder. A document that is no
// file is compiled as if it lay in that root.
SourceRequest requestFor(const Session &session, const CompileOrder &order) {
  const CompileOptions &options = order.options;
  const bool isFile = order.name.starts_with('/');
  const auto folder = std::ranges::find_if(session.folders, [&](const auto &each) {
    return order.name.starts_with((each / "").native());
  });
  const std::filesystem::path base =
      folder != session.folders.end()
          ? *folder
          : session.root.value_or(isFile ? std::filesystem::path(order.name).parent_path() : "/");
  const auto absolute = [&](const std::optional<std::string> &named) {
    return named ? std::optional((base / *named).lexically_normal().string()) : std::nullopt;
  };
  SourceRequest request{.path = order.name,
                        .flags = options.flags,
                        .directory = absolute(options.directory),
                        .database = absolute(options.database),
                        .allowedCompilers = session.services.allowedCompilers,
                        .includePaths = session.includePaths,
                        .coverage = order.coverage,
                        .isAudited = order.isAudited,
                        .entry = order.entry,
                        .foreignAnnotations = options.foreignAnnotations,
                        .wantsWork = order.wantsWork,
                        .wantsModule = order.wantsModule,
                        .optimiser = order.optimiser};
  if (!isFile)
    request.path =
        std::filesystem::path(request.directory.value_or(base)) /
        (order.snapshot.document->language == Language::C ? "untitled.c" : "untitled.cpp");
  request.allowedCompilers.insert(request.allowedCompilers.end(), options.allowedCompilers.begin(),
                                  options.allowedCompilers.end());
  if (session.isRemote()) {
    request.readable.emplace();
    if (const auto &root = session.confinement->root())
      request.readable->push_back(*root);
  }
  return request;
}

SourceRequest withTexts(SourceRequest request, const CompileOrder &order) {
  for (const auto &[path, text] : order.buffers)
    if (path != request.path)
      request.texts[path] = textOf(*text);
  request.texts[request.path] = textOf(*order.snapshot.outline);
  return request;
}

std::uint64_t nextSerial() { return ++lastSerial; }

Buffers openBuffers(const Session &session) {
  Buffers buffers;
  for (const auto &[name, document] : session.documents)
    if (document->isSource() && name.starts_with('/'))
      buffers.emplace_hint(buffers.end(), name, document->snapshot().outline);
  return buffers;
}

Buffers buffersFor(const Session &session, const CompileOptions &options) {
  return options.lendsFiles ? session.lent.addedTo(openBuffers(session)) : openBuffers(session);
}

Task<std::shared_ptr<Compilation>> compile(Session &session, CompileOrder order,
                                           Cancellation &cancellation, Progress *progress) {
  if (!order.options.lendsFiles) {
    Compiler compiler(session, std::move(order));
    co_return co_await compiler.run(cancellation, progress);
  }
  // Each round finds the files that those of the last one name. Preprocessing is enough for that.
  const std::vector<std::string> none;
  co_await session.lent.borrow(session.client, none, cancellation);
  for (bool isLast = order.coverage == Coverage::IncludesOnly;;) {
    CompileOrder round = order;
    round.buffers = session.lent.addedTo(order.buffers);
    if (!isLast) {
      round.coverage = Coverage::IncludesOnly;
      round.wantsModule = round.wantsWork = false;
      round.optimiser.reset();
    }
    Compiler compiler(session, std::move(round));
    const std::shared_ptr<Compilation> done = co_await compiler.run(cancellation, progress);
    Task<bool> borrowing = session.lent.borrow(session.client, done->inputs.soughtOnDisk(),
                                               cancellation, done->result.leftOut);
    const bool hasMore = co_await std::move(borrowing);
    if (!hasMore && std::exchange(isLast, true))
      co_return done;
  }
}

std::string textOf(const Outline &outline) { return outline.text().erase(0, hiddenBytes(outline)); }

std::uint32_t hiddenBytes(const Outline &text) {
  return text[0].text().starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
}

} // namespace scevd
