#pragma once

#include "server/documents/sync.h"
#include "server/editor/turn.h"
#include "server/editor/view.h"

#include <spdlog/spdlog.h>

namespace scevd {

/// Something that is found for each version of an open file once the typing pauses. Nothing waits
/// for it, and an edit ends the search.
template <class Value> struct Background {
  using Later = EditorState::Later<Value>;

  std::shared_ptr<Later> EditorState::OpenFile::*slot;
  std::chrono::milliseconds pause;
  Task<Value> (*find)(Session &, std::string uri, Request &);
  /// Tells the client to ask again.
  void (*announce)(Session &, const std::string &uri, const Value &);

  /// What is ready for the view's text, which must be loaded. If nothing is, the search `starts`.
  const Value &atHand(const View &view, bool starts) const {
    static const Value nothing;
    Session &session = view.session;
    const auto file = session.editor.files.find(view.uri());
    const auto document = session.documents.find(documentName(view.uri()));
    if (!view.compilation() || file == session.editor.files.end() ||
        document == session.documents.end() ||
        document->second->snapshot().version != view.version())
      return nothing;
    std::shared_ptr<Later> &later = file->second.*slot;
    if (later && later->version == view.version() &&
        later->compilation == view.compilation()->serial)
      return later->value;
    if (!starts)
      return nothing;
    later = std::make_shared<Later>(Later{view.version(), view.compilation()->serial});
    session.client.inBackground([this, &session, uri = view.uri(), text = document->second,
                                 wanted = std::weak_ptr(later)](Request &request) {
      return search(session, uri, text, wanted, request);
    });
    return nothing;
  }

  Task<> search(Session &session, std::string uri, std::shared_ptr<Document> document,
                std::weak_ptr<Later> wanted, Request &request) const {
    const auto edited = document->onNewVersion([&request] { request.cancellation.cancel(); });
    co_await sleepFor(pause);
    EditorState &editor = session.editor;
    const std::function<bool()> mustWait = [&] {
      const auto file = editor.files.find(uri);
      return !request.cancellation.requested() && file != editor.files.end() &&
             (file->second.lastUse != editor.uses || editor.uses == 0) && editor.files.size() > 1;
    };
    std::optional<Turn> turn;
    co_await takeTurn(session, mustWait, turn);
    if (request.cancellation.requested() || wanted.expired() ||
        wanted.lock()->version != document->snapshot().version)
      co_return;
    try {
      Task<Value> finding = find(session, uri, request);
      Value value = co_await std::move(finding);
      if (const std::shared_ptr<Later> later = wanted.lock()) {
        later->value = std::move(value);
        announce(session, uri, later->value);
      }
    } catch (const std::runtime_error &error) {
      if (!request.cancellation.requested())
        spdlog::warn("a search in the background failed for {}: {}", uri, error.what());
    }
  }
};

} // namespace scevd
