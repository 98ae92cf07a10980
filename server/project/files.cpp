#include "server/project/files.h"

#include "protocol/uri.h"
#include "server/compiling/compiler.h"
#include "server/documents/file_kind.h"
#include "server/documents/sync.h"
#include "server/remote/rights.h"

namespace scevd {
namespace {

/// Those of the database that a compile of `name` would use.
Task<std::vector<ListedFile>> listedFor(Session &session, std::string name, CompileOptions options,
                                        Request &request) {
  WorkerPool &workers = session.services.workers;
  if (options.lendsFiles && options.database) {
    const std::vector<std::string> places{*options.database,
                                          *options.database + "/compile_commands.json"};
    co_await session.lent.borrow(session.client, places, request.cancellation);
  }
  const CompileOrder order{.name = std::move(name), .options = std::move(options)};
  Job job{.kind = Job::Kind::ListFiles, .compile = requestFor(session, order)};
  for (const auto &[path, text] : buffersFor(session, order.options))
    job.compile.texts[path] = textOf(*text);
  const PendingReply ticket = workers.submit(
      std::move(job), {},
      std::make_shared<Requester>(Requester{.deadline = workers.limits().compileDeadline}));
  const JobReply *reply = co_await ticket->get();
  if (reply->status != JobReply::Status::Done)
    throw BadQuestion(reply->text);
  co_return reply->listed;
}

Snapshot asSource(Session &session, std::shared_ptr<const Outline> text,
                  std::optional<std::int64_t> version) {
  return {std::make_shared<Document>(session.services.units, Language::Cpp), std::move(text),
          version};
}

Task<Snapshot> byFlags(Session &session, std::string name, Task<Snapshot> reading,
                       CompileOptions options, Request &request) {
  Snapshot file = co_await std::move(reading);
  bool isSource = options.flags && languageOfFlags(*options.flags);
  if (!file.document->isSource() && !options.flags && name.starts_with('/') &&
      !mayBeIr(name, *file.outline)) {
    Task<std::vector<ListedFile>> listing = listedFor(session, name, options, request);
    for (const ListedFile &listed : co_await std::move(listing))
      isSource = isSource || (listed.isNamedSource && listed.path == name);
  }
  if (isSource && !file.document->isSource())
    file = asSource(session, file.outline, file.version);
  requireLanguage(name, *file.outline, file.document->language);
  co_return file;
}

} // namespace

Task<DatabaseFiles> listFiles(Session &session, CompileOptions options, Request &request) {
  checkRights(session, std::nullopt, options);
  if (!options.database)
    throw BadQuestion("give the `database` whose files are wanted");
  options.flags.reset();
  DatabaseFiles files;
  Task<std::vector<ListedFile>> listing = listedFor(session, "/", options, request);
  for (const ListedFile &file : co_await std::move(listing))
    (file.isNamedSource || languageOf(file.path) != Language::Ir ? files.sources : files.others)
        .push_back(pathToUri(file.path));
  co_return files;
}

Task<std::vector<std::string>> listIncludes(Session &session, QueryParams params,
                                            Request &request) {
  checkRights(session, params.deadline, params.compile);
  const std::string &uri = params.textDocument.uri;
  Task<Snapshot> reading = subjectOf(session, uri, params.compile, request);
  const Snapshot file = co_await std::move(reading);
  std::vector<std::string> uris;
  if (!file.document->isSource())
    co_return uris;
  CompileOrder order{documentName(uri), file,  openBuffers(session),
                     params.compile,    false, Coverage::IncludesOnly};
  Task<std::shared_ptr<Compilation>> compiling =
      compile(session, std::move(order), request.cancellation, nullptr);
  const std::shared_ptr<Compilation> done = co_await std::move(compiling);
  std::ranges::transform(done->result.included, std::back_inserter(uris), pathToUri);
  co_return uris;
}

Task<Snapshot> subjectOf(Session &session, const std::string &uri, const CompileOptions &options,
                         Request &request) {
  const std::string name = documentName(uri);
  return tellsLanguage(name) ? snapshotOf(session, uri)
                             : byFlags(session, name, anyTextOf(session, uri), options, request);
}

Task<Snapshot> includedIn(Session &session, std::shared_ptr<Compilation> compilation,
                          std::string path) {
  Snapshot file;
  if (auto lent = session.lent.find(path); lent && !session.documents.contains(path)) {
    file = asSource(session, std::move(lent), std::nullopt);
  } else {
    Task<Snapshot> reading = anyTextOf(session, pathToUri(path));
    file = co_await std::move(reading);
  }
  file.compilation = std::move(compilation);
  co_return file;
}

} // namespace scevd
