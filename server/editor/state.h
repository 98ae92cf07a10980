#pragma once

#include "protocol/editor.h"
#include "server/compiling/compilation.h"
#include "server/rpc/request.h"

namespace scevd {

/// What the editor features keep for one connection.
struct EditorState {
  struct OpenFile {
    /// The check for diagnostics that is waiting or running. It ends when an edit cancels it.
    std::shared_ptr<Cancellation> check;
    /// The version for which the client was last told to ask for hints again.
    std::optional<std::int64_t> refreshed;
    /// For source, what the last check showed. Null while a check is under way.
    std::shared_ptr<Compilation> shown;
  };

  EditorSupport support;
  Settings settings;
  /// Whether the files that open source rests on are being looked at from time to time.
  bool watching = false;
  /// By the client's own spelling of the URI, which is how it matches diagnostics.
  std::map<std::string, OpenFile> files;
};

} // namespace scevd
