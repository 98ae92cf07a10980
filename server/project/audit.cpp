// Each source file is compiled once for each of its entries in the database. That gives its own
// loops, and those of the project's files that it includes.

#include "server/project/audit.h"

#include "protocol/rpc_error.h"
#include "protocol/uri.h"
#include "server/compiling/other_includers.h"
#include "server/coverage/measuring.h"
#include "server/documents/sync.h"
#include "server/project/files.h"
#include "server/project/survey.h"
#include "server/queries/queries.h"
#include "server/queries/scopes.h"
#include "server/remote/rights.h"

#include <asio/this_coro.hpp>

namespace scevd::auditing {
namespace {

using std::filesystem::path;

/// A file that was named to the audit.
struct Given {
  /// As documentName() gives it.
  std::string name;
  path real;
  /// For a shard: the audited files that it includes.
  std::vector<path> included;
};

class Auditor {
public:
  Auditor(Session &session, const AuditParams &params, Survey &survey, Request &request,
          Request &silent)
      : session(session), params(params), survey(survey), request(request), silent(silent),
        buffers(buffersFor(session, params.compile)) {}

  Task<> run(std::vector<std::string> uris, bool isWhole) {
    admit(uris);
    Task<std::shared_ptr<const CoverageData>> reading = loadCoverage(session, params.measuring);
    coverage = co_await std::move(reading);
    if (isWhole && params.shard.count > 1)
      co_await keepToShare();
    // Where files have several entries, the first of each make one program, the second another.
    for (std::uint32_t variant = 0; variant < variants; ++variant) {
      if (params.scope == Scope::Program)
        co_await loadProgram(variant);
      co_await examineAll(sources);
    }
    // A header is compiled by itself if nothing includes it, or if the build does so.
    std::vector<Given> alone;
    for (Given &header : headers) {
      if (!isOurs(header.real))
        continue;
      bool isAlone = !survey.files.at(header.real).isIncluded;
      if (!isAlone)
        isAlone = co_await hasEntry(header);
      if (isAlone)
        alone.push_back(std::move(header));
    }
    co_await examineAll(alone);
  }

private:
  /// A file that cannot be reached keeps its name, and fails later with the cause.
  [[nodiscard]] path realPath(const std::string &name) const {
    if (session.isRemote() && !session.confinement->allows(name))
      return name;
    std::error_code error;
    const path real = std::filesystem::weakly_canonical(name, error);
    return error ? path(name) : real;
  }

  void admit(const std::vector<std::string> &uris) {
    std::set<std::string> names;
    std::set<path> linked;
    for (const std::string &uri : uris) {
      const std::string name = documentName(uri);
      if (name == uri)
        throw RpcError(ErrorCode::InvalidParams, "an audit takes files, and " + uri + " is none");
      if (!names.insert(name).second)
        continue;
      const path real = realPath(name);
      if (!isAssembly(name) && linked.insert(real).second)
        inProgram.push_back({name, real});
      Survey::File *file = survey.admit(real, name, true);
      if (file == nullptr)
        continue;
      file->isGiven = true;
      if (const auto cause = params.unreadable.find(uri); cause != params.unreadable.end())
        fail(*file, cause->second);
      else
        (isHeader(name) ? headers : sources).push_back({name, real});
    }
    std::ranges::sort(sources, {}, &Given::name);
  }

  static void fail(Survey::File &file, std::string cause) {
    Survey::add(file, {.problems = {{.code = Code::RequestFailed, .text = std::move(cause)}}});
  }

  Task<> inParallel(std::size_t count, std::function<Task<>(std::size_t)> step) {
    if (count > 1)
      request.progress.start("Auditing", count);
    inner = count > 1 ? &silent : &request;
    const std::function<Task<>(std::size_t)> counted = [&](std::size_t index) -> Task<> {
      request.cancellation.throwIfRequested();
      co_await step(index);
      if (count > 1)
        request.progress.advance();
    };
    co_await forEachConcurrently(count, session.services.workers.size(), counted);
  }

  Task<Snapshot> compiled(std::string name, Coverage coverage, std::uint32_t entry) {
    Task<Snapshot> reading = subjectOf(session, pathToUri(name), params.compile, request);
    Snapshot file = co_await std::move(reading);
    if (file.document->isSource()) {
      const bool wantsModule =
          params.scope != Scope::Function && coverage != Coverage::IncludesOnly;
      CompileOrder order{name, file, buffers, params.compile, wantsModule, coverage, entry, true};
      Task<std::shared_ptr<Compilation>> compiling =
          compile(session, order, inner->cancellation, &inner->progress);
      file.compilation = co_await std::move(compiling);
      Task<std::shared_ptr<Compilation>> adding =
          withAllInstances(session, std::move(order), file.compilation, inner->cancellation);
      file.compilation = co_await std::move(adding);
    }
    co_return file;
  }

  /// The shards have dealt the files out before any header is compiled, so it must add none.
  [[nodiscard]] Coverage coverageOf(const Given &file) const {
    return isHeader(file.name) && params.shard.count > 1 ? Coverage::File : Coverage::WithIncluded;
  }

  Task<bool> hasEntry(const Given &header) {
    try {
      Task<Snapshot> listing = compiled(header.name, Coverage::IncludesOnly, 0);
      const Snapshot file = co_await std::move(listing);
      co_return entriesOf(file) > 0;
    } catch (const RpcError &) {
      request.cancellation.throwIfRequested(); // By its name it is no source.
    }
    co_return false;
  }

  /// Excluded files and those of other shards run too. If one cannot be read, there is no program.
  Task<> loadProgram(std::uint32_t variant) {
    session.services.files.makeRoomFor(inProgram.size());
    bool isWhole = true;
    const std::function<Task<>(std::size_t)> load = [&](std::size_t index) -> Task<> {
      const Given &file = inProgram[index];
      const auto earlier = program.find(file.name);
      if (earlier != program.end() && variant >= entriesOf(earlier->second))
        co_return;
      try {
        Task<Snapshot> loading = compiled(file.name, coverageOf(file), variant);
        Snapshot loaded = co_await std::move(loading);
        variants = std::max(variants, entriesOf(loaded));
        program[file.name] = std::move(loaded);
      } catch (const RpcError &) {
        if (request.cancellation.requested() || !survey.files.contains(file.real))
          throw;
        isWhole = false; // It fails again when it is examined, and is reported then.
      }
    };
    co_await inParallel(inProgram.size(), load);
    if (!isWhole) {
      program.clear();
      variants = 1;
    }
    digest = ProgramDigest(program);
  }

  static std::uint32_t entriesOf(const Snapshot &file) {
    return file.compilation ? file.compilation->result.entries : 0;
  }

  /// Gives the included files that are audited.
  std::vector<path> admitIncluded(const CompiledSource &result) {
    std::vector<path> admitted;
    for (const auto &[name, alias] : result.foundAs)
      if (Survey::File *file = survey.admit(name, alias, false);
          file != nullptr && std::ranges::binary_search(result.included, name)) {
        file->isIncluded = true;
        admitted.emplace_back(name);
      }
    return admitted;
  }

  /// Preprocesses all the sources, since the files are dealt out with their headers. Keeps those
  /// that this shard has, or that include a file which it has.
  Task<> keepToShare() {
    const std::function<Task<>(std::size_t)> list = [&](std::size_t index) -> Task<> {
      Given &source = sources[index];
      try {
        for (std::uint32_t entry = 0, entries = 1; entry < entries; ++entry) {
          Task<Snapshot> listing = compiled(source.name, Coverage::IncludesOnly, entry);
          const Snapshot file = co_await std::move(listing);
          if (!file.compilation)
            break;
          entries = file.compilation->result.entries;
          for (path &each : admitIncluded(file.compilation->result))
            source.included.push_back(std::move(each));
        }
      } catch (const RpcError &) {
        request.cancellation.throwIfRequested(); // The shard that has the file reports it.
      }
    };
    co_await inParallel(sources.size(), list);
    const std::vector<path> own = survey.share();
    share.emplace(own.begin(), own.end());
    std::erase_if(sources, [&](const Given &source) {
      return !isOurs(source.real) &&
             std::ranges::none_of(source.included, [&](const path &each) { return isOurs(each); });
    });
  }

  [[nodiscard]] bool isOurs(const path &file) const { return !share || share->contains(file); }

  Task<> examineAll(const std::vector<Given> &files) {
    const std::function<Task<>(std::size_t)> step = [&](std::size_t index) -> Task<> {
      const Given &given = files[index];
      try {
        for (std::uint32_t entry = 0, entries = 1; entry < entries; ++entry)
          entries = co_await examine(given, entry);
      } catch (const RpcError &error) {
        request.cancellation.throwIfRequested();
        std::string cause = error.what();
        if (const std::size_t start = cause.find(given.name); start != std::string::npos)
          cause.replace(start, given.name.size(), "the file");
        fail(survey.files.at(given.real), std::move(cause));
      }
    };
    co_await inParallel(files.size(), step);
  }

  /// Gives how many of the file's entries are to be examined in turn.
  Task<std::uint32_t> examine(const Given &given, std::uint32_t entry) {
    const bool isInProgram = program.contains(given.name);
    Snapshot source;
    if (isInProgram) {
      source = program.at(given.name);
    } else {
      Task<Snapshot> compiling = compiled(given.name, coverageOf(given), entry);
      source = co_await std::move(compiling);
    }
    WiderScope wider;
    if (const Program none; params.scope != Scope::Function) {
      Task<WiderScope> widening = widenScope(session, source, isInProgram ? program : none,
                                             params.deadline, *inner, &digest);
      wider = co_await std::move(widening);
    }
    const std::shared_ptr<Compilation> whole = source.compilation;
    if (Survey::File &own = survey.files.at(given.real); isOurs(given.real)) {
      own.text = textOf(*source.outline);
      own.isIr = !whole;
      if (whole && params.evidence && entry == 0)
        own.command = whole->result.command;
      co_await sight(given.real, source, wider, std::nullopt);
    }
    if (!whole)
      co_return 0;
    survey.unchecked.add(given.real, whole->result);
    survey.factUses.add(given.real, whole->result.factUses);
    wider.problems.clear(); // They are the source's.
    for (const path &header : admitIncluded(whole->result)) {
      if (!isOurs(header) || (survey.files.at(header).text &&
                              std::ranges::count(whole->result.functions, header.native(),
                                                 &SourceFunction::file) == 0))
        continue;
      Snapshot included = co_await includedIn(session, whole, header);
      if (std::optional<std::string> &text = survey.files.at(header).text; !text)
        text = textOf(*included.outline);
      co_await sight(header, included, wider, pathToUri(given.name));
      for (std::size_t i = 0; i < whole->units.size(); ++i)
        if (whole->result.functions[i].file == header)
          survey.units.insert(whole->units[i]);
    }
    co_return isInProgram ? 1 : whole->result.entries;
  }

  Task<> sight(path file, Snapshot text, WiderScope wider, std::optional<std::string> includer) {
    const Selection selection{.file = includer ? file : ""};
    if (text.compilation && text.compilation->result.comments.contains(selection.file))
      survey.files.at(file).comments = text.compilation->result.comments.at(selection.file);
    Subject subject{pathToUri(file), std::move(text), params.deadline, std::move(wider), coverage};
    const Question question{.kind = QuestionKind::Loops,
                            .limits = params.limits,
                            .explain = params.evidence,
                            .checks = true};
    Task<Findings> asking = consult(session, std::move(subject), selection, question, *inner);
    Findings found = co_await std::move(asking);
    Survey::add(survey.files.at(file), {std::move(includer), std::move(found.answer.loops),
                                        std::move(found.answer.problems)});
  }

  Session &session;
  const AuditParams &params;
  Survey &survey;
  Request &request;
  /// Is cancelled with the request, and reports no progress.
  Request &silent;
  /// The one for work on a file. A single file shows its own progress.
  Request *inner = &request;
  Buffers buffers;
  std::shared_ptr<const CoverageData> coverage;
  std::vector<Given> sources;
  std::vector<Given> headers;
  std::vector<Given> inProgram;
  std::uint32_t variants = 1;
  Program program;
  ProgramDigest digest{program};
  /// Absent while any file may be this shard's.
  std::optional<std::set<path>> share;
};

} // namespace

Task<Outcome> audit(Session &session, AuditParams params, Request &request) {
  std::shared_ptr<Survey> survey = std::exchange(session.audit, nullptr);
  checkRights(session, params.deadline, params.compile);
  const bool isWhole = !survey && !params.more;
  if (params.scope == Scope::Program && !isWhole)
    throw BadQuestion("a whole program comes in one request, without `more`");
  for (const NoticeKind kind : {NoticeKind::Recursion, NoticeKind::NoBody})
    if (params.shard.count > 1 && std::ranges::count(params.policy.failOn, kind) > 0)
      throw BadQuestion("a shard cannot fail on '" + nameOf(kind) + "', which takes all the files");
  if (params.files.empty() && !survey) {
    if (!params.compile.database)
      throw BadQuestion("give `files`, or a `database` for all of its files");
    Task<DatabaseFiles> listing = listFiles(session, params.compile, request);
    const DatabaseFiles listed = co_await std::move(listing);
    params.files = listed.sources;
    params.files.insert(params.files.end(), listed.others.begin(), listed.others.end());
    if (params.files.empty())
      throw BadQuestion("the compilation database lists no file");
  }
  if (!survey)
    survey = std::make_shared<Survey>(
        params, (params.folder ? uriToPath(*params.folder) : session.root).value_or("/"));
  const Executor executor = co_await asio::this_coro::executor;
  Request silent{{}, Progress(executor, session.client, "", false)};
  const auto subscription = request.cancellation.onCancel([&] { silent.cancellation.cancel(); });
  Auditor auditor(session, params, *survey, request, silent);
  co_await auditor.run(params.files, isWhole);
  Outcome outcome;
  const std::function<void()> conclude = [&] { outcome = survey->conclude(params); };
  if (params.more)
    session.audit = survey;
  else
    co_await offload(conclude);
  co_return outcome;
}

} // namespace scevd::auditing
