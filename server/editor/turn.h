#pragma once

#include "server/daemon/session.h"

namespace scevd {

/// Files that the user is not looking at are worked on one at a time. This holds the turn.
class Turn {
public:
  explicit Turn(EditorState &editor) : editor(editor) { editor.isRechecking = true; }
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn() {
    editor.isRechecking = false;
    editor.recheckEnded.notify();
  }

private:
  EditorState &editor;
};

/// For as long as `mustWait` holds: waits for the turn, puts it in `turn`, and waits until no
/// worker compiles.
inline Task<> takeTurn(Session &session, const std::function<bool()> &mustWait,
                       std::optional<Turn> &turn) {
  EditorState &editor = session.editor;
  while (mustWait() && editor.isRechecking)
    co_await editor.recheckEnded.wait();
  if (mustWait())
    turn.emplace(editor);
  WorkerPool &workers = session.services.workers;
  while (mustWait() && workers.isCompiling())
    co_await workers.compileEnded.wait();
}

} // namespace scevd
