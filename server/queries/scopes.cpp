#include "server/queries/scopes.h"

#include "analysis/input/outline/module_text.h"

namespace scevd {
namespace {

ContentKey contentOf(const Snapshot &file) {
  if (file.compilation)
    return file.compilation->moduleKey;
  ContentKey key;
  for (const auto &section : file.outline->sections())
    key = contentKey(section->text(), key.first ^ key.second);
  return key;
}

std::size_t sizeOf(const Snapshot &file) {
  if (file.compilation)
    return file.compilation->module.size();
  std::size_t size = 0;
  for (const auto &section : file.outline->sections())
    size += section->text().size();
  return size;
}

WholeModule moduleOf(const Snapshot &file) {
  if (file.compilation)
    return {file.compilation->module, true};
  return {moduleText(*file.outline)};
}

bool lacksModule(const Snapshot &file) {
  return file.compilation && file.compilation->module.empty();
}

/// That of one function, and as much again for each megabyte.
Seconds deadlineFor(std::size_t bytes, Session &session, std::optional<double> ofFunction) {
  constexpr double megabyte = 1 << 20;
  return (ofFunction ? Seconds(*ofFunction) : session.services.workers.limits().deadline) *
         (1 + (static_cast<double>(bytes) / megabyte));
}

Problem notWhole(bool wholeProgram, const std::string &cause) {
  return {.code = Code::NarrowerScope,
          .text = std::string("the ") + (wholeProgram ? "program" : "file") +
                  " was not analysed as a whole: " + cause};
}

class Widener {
public:
  Widener(Session &session, std::optional<double> deadline, Request &request)
      : session(session), widenings(session.services.units.widenings), request(request),
        perFunction(deadline) {}

  Task<> toFile(const Snapshot &document) {
    if (lacksModule(document))
      co_return;
    if (document.compilation && document.compilation->result.functions.empty()) {
      wider.scope = Scope::File;
      co_return;
    }
    const Program alone{{"", document}};
    const PendingReply done = co_await run(alone, contentOf(document), sizeOf(document), false);
    if (!done)
      co_return;
    if (done->reply->facts.empty()) {
      wider.invalidity = notWhole(false, done->reply->text);
      co_return;
    }
    wider.scope = Scope::File;
    wider.ofFile = {done, done->reply->facts.data()};
  }

  Task<> toProgram(const Snapshot &document, const Program &program, const ProgramDigest &digest) {
    if (digest.broken) {
      giveUp(true, *digest.broken + " does not compile");
      co_return;
    }
    const auto position = digest.positions.find(document.document.get());
    const std::size_t own = position != digest.positions.end() ? position->second : 0;
    const PendingReply done = co_await run(program, digest.key, digest.bytes, true);
    if (done && done->reply->facts.empty()) {
      giveUp(true, "one of its files is not valid IR: " + done->reply->text);
    } else if (done) {
      wider.scope = Scope::Program;
      wider.ofProgram = {done, &done->reply->facts[own]};
      wider.ofEachFile = {done, &done->reply->facts};
    }
  }

  WiderScope wider;
  Meanwhile meanwhile;

private:
  /// Null if it failed.
  Task<PendingReply> run(const Program &files, ContentKey content, std::size_t bytes,
                         bool wholeProgram) {
    const std::function<Job()> makeJob = [&] {
      Job job{.kind = Job::Kind::Widen, .wholeProgram = wholeProgram};
      for (const auto &[name, file] : files)
        job.modules.push_back(moduleOf(file));
      return job;
    };
    const PendingReply ticket =
        widenings.ask(content, deadlineFor(bytes, session, perFunction), makeJob);
    const std::function<bool()> isOpen = [&] { return !ticket->reply; };
    if (isOpen())
      request.progress.start("Analysing functions", "following calls");
    const std::function<bool()> isSilent = [&] { return isOpen() && ticket->earlyFacts.empty(); };
    co_await request.cancellation.waitWhile(ticket->changed, isSilent);
    try {
      if (meanwhile && isOpen()) {
        Task<> beside = meanwhile({.scope = Scope::File, .underWay = ticket});
        co_await std::move(beside);
      }
    } catch (...) {
      if (!isOpen()) // The next request need not run the job again.
        widenings.keep(content, ticket);
      throw;
    }
    co_await request.cancellation.waitWhile(ticket->changed, isOpen);
    widenings.keep(content, ticket);
    const JobReply &reply = ticket->reply.value();
    if (reply.status == JobReply::Status::Done)
      co_return ticket;
    wider.repeatable = wider.repeatable && reply.status == JobReply::Status::Failed;
    giveUp(wholeProgram, reply.text);
    co_return nullptr;
  }

  void giveUp(bool wholeProgram, const std::string &cause) {
    wider.problems.push_back(notWhole(wholeProgram, cause));
  }

  Session &session;
  Widenings &widenings;
  Request &request;
  std::optional<double> perFunction;
};

} // namespace

ContentKey contentKey(const Program &program) {
  std::string keys;
  for (const auto &[name, file] : program) {
    const ContentKey key = contentOf(file);
    keys += std::to_string(key.first) + ' ' + std::to_string(key.second) + '\n';
  }
  return contentKey(std::string_view(keys));
}

ProgramDigest::ProgramDigest(const Program &program) : key(contentKey(program)) {
  for (std::size_t index = 0; const auto &[name, file] : program) {
    bytes += sizeOf(file);
    positions[file.document.get()] = index++;
    if (!broken && lacksModule(file))
      broken = name;
  }
}

PendingReply startWidening(Session &session, const std::string &bitcode,
                           std::optional<double> deadline) {
  return session.services.units.widenings.ask(
      contentKey(bitcode), deadlineFor(bitcode.size(), session, deadline),
      [&] { return Job{.kind = Job::Kind::Widen, .modules = {{bitcode, true}}}; });
}

Task<WiderScope> widenScope(Session &session, Snapshot document, const Program &program,
                            std::optional<double> deadline, Request &request,
                            const ProgramDigest *digest) {
  Widener widener(session, deadline, request);
  co_await widener.toFile(document);
  if (widener.wider.scope == Scope::File && !program.empty()) {
    std::optional<ProgramDigest> own;
    const ProgramDigest &known = digest != nullptr ? *digest : own.emplace(program);
    co_await widener.toProgram(document, program, known);
  }
  co_return std::move(widener.wider);
}

Task<WiderScope> widenBeside(Session &session, Snapshot document, std::optional<double> deadline,
                             Request &request, Meanwhile meanwhile) {
  Widener widener(session, deadline, request);
  if (session.services.workers.size() > 1)
    widener.meanwhile = std::move(meanwhile);
  co_await widener.toFile(document);
  co_return std::move(widener.wider);
}

} // namespace scevd
