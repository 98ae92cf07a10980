#pragma once

#include "protocol/editor.h"
#include "server/compiling/compilation.h"
#include "server/queries/wider_scope.h"
#include "server/rpc/request.h"

namespace scevd {

/// What the editor features keep for one connection.
struct EditorState {
  /// `file` scope for one version of a file, as one compile saw it.
  struct Widening {
    std::optional<std::int64_t> version;
    std::uint64_t compilation = 0;
    /// `function` scope until it is ready.
    WiderScope wider;
  };

  struct OpenFile {
    /// The check for diagnostics that is waiting or running. It ends when an edit cancels it.
    std::shared_ptr<Cancellation> check;
    /// The version for which the client was last told to ask for hints again.
    std::optional<std::int64_t> refreshed;
    /// For source, what the last check showed. Null while a check is under way.
    std::shared_ptr<Compilation> shown;
    std::shared_ptr<Widening> widening;
  };

  EditorSupport support;
  Settings settings;
  /// Whether the files that open source rests on are being looked at from time to time.
  bool watching = false;
  /// By the client's own spelling of the URI, which is how it matches diagnostics.
  std::map<std::string, OpenFile> files;
};

} // namespace scevd
