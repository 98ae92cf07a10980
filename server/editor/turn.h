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

} // namespace scevd
