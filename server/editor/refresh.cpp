// Keeps what an editor shows true when something other than the document itself changes.

#include "server/compiling/compiler.h"
#include "server/editor/features.h"
#include "server/editor/view.h"

#include <algorithm>

namespace scevd {
namespace {

constexpr std::chrono::milliseconds watchInterval{2000};

Task<> watch(Session &session, Request &request) {
  const auto isOpenSource = [&](const auto &file) { return isSource(session, file.first); };
  while (std::ranges::any_of(session.editor.files, isOpenSource)) {
    co_await sleepFor(watchInterval);
    if (request.cancellation.requested())
      break;
    recheckOutdated(session);
  }
  session.editor.watching = false;
}

} // namespace

void recheckOutdated(Session &session) {
  const Buffers buffers = openBuffers(session);
  std::multimap<std::uint64_t, std::string, std::greater<>> latestFirst;
  for (const auto &[uri, file] : session.editor.files)
    if (file.shown && !file.shown->inputs.areCurrent(buffers))
      latestFirst.emplace(file.lastUse, uri);
  for (const auto &[use, uri] : latestFirst)
    scheduleDiagnostics(session, uri, true);
}

Task<> filesChanged(Session &session, NoParams /*params*/) {
  session.lent.expire();
  recheckOutdated(session);
  co_return;
}

void watchInputs(Session &session) {
  if (!std::exchange(session.editor.watching, true))
    session.client.inBackground([&session](Request &request) { return watch(session, request); });
}

void refreshHintsAndLenses(Session &session) {
  if (session.editor.support.hintRefresh)
    session.client.request("workspace/inlayHint/refresh", nullptr, {});
  if (session.editor.support.lensRefresh)
    session.client.request("workspace/codeLens/refresh", nullptr, {});
}

} // namespace scevd
