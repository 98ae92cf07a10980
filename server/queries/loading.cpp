#include "server/queries/loading.h"

#include "server/compiling/other_includers.h"
#include "server/documents/sync.h"
#include "server/project/files.h"

namespace scevd {

Sources sourcesOf(Session &session, const QueryParams &params, Request &request) {
  Sources sources;
  std::set<std::string> names;
  const auto add = [&](const std::string &uri) {
    if (names.insert(documentName(uri)).second)
      sources.texts.emplace_back(documentName(uri),
                                 subjectOf(session, uri, params.compile, request));
  };
  add(params.textDocument.uri);
  if (params.scope == Scope::Program)
    std::ranges::for_each(params.program, add);
  sources.buffers = buffersFor(session, params.compile);
  return sources;
}

Task<Loaded> load(Session &session, Sources sources, const QueryParams &params, Request &request) {
  Loaded loaded;
  auto &texts = sources.texts;
  session.services.files.makeRoomFor(texts.size());
  const std::function<Task<>(std::size_t)> step = [&](std::size_t i) -> Task<> {
    Snapshot &file = loaded.program[texts[i].first];
    file = co_await std::move(texts[i].second);
    if (!file.document->isSource())
      co_return;
    const bool wantsIncluded = sources.wantsWork || (params.included && i == 0);
    CompileOrder order{texts[i].first,
                       file,
                       sources.buffers,
                       params.compile,
                       params.scope != Scope::Function,
                       wantsIncluded ? Coverage::WithIncluded : Coverage::File};
    order.wantsWork = sources.wantsWork;
    if (texts.size() == 1)
      order.onModule = [&](const std::string &bitcode) {
        loaded.widening = startWidening(session, bitcode, params.deadline);
      };
    Task<std::shared_ptr<Compilation>> compiling =
        compile(session, order, request.cancellation, &request.progress);
    file.compilation = co_await std::move(compiling);
    if (sources.wantsWork)
      co_return;
    Task<std::shared_ptr<Compilation>> adding =
        withAllInstances(session, std::move(order), file.compilation, request.cancellation);
    file.compilation = co_await std::move(adding);
  };
  if (texts.size() == 1)
    co_await step(0);
  else
    co_await forEachConcurrently(texts.size(), session.services.workers.size(), step);

  loaded.document = loaded.program.at(texts[0].first);
  loaded.key = static_cast<char>(session.encoding) + serialize(params);
  if (loaded.document.compilation)
    loaded.key += std::to_string(loaded.document.compilation->serial);
  if (params.scope == Scope::Program) {
    const ContentKey content = contentKey(loaded.program);
    loaded.key += ' ' + std::to_string(content.first) + ' ' + std::to_string(content.second);
  } else {
    loaded.program.clear();
  }
  co_return loaded;
}

} // namespace scevd
