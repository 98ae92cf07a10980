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

  /// What is found in the background for one version of a file, as one compile saw it.
  template <class Value> struct Later {
    std::optional<std::int64_t> version;
    std::uint64_t compilation = 0;
    /// Empty until it is ready.
    Value value;
  };

  struct FileRemarks {
    std::vector<Remark> remarks;
    std::vector<std::string> notes;
  };

  struct OpenFile {
    /// The check for diagnostics that is waiting or running. It ends when an edit cancels it.
    std::shared_ptr<Cancellation> check;
    /// The version for which the client was last told to ask for hints again.
    std::optional<std::int64_t> refreshed;
    /// For source, what the last check showed. Null while a check is under way.
    std::shared_ptr<Compilation> shown;
    std::shared_ptr<Widening> widening;
    std::shared_ptr<Later<std::vector<FunctionWork>>> work;
    std::shared_ptr<Later<FileRemarks>> remarks;
    /// The functions that were last optimised. An edit leaves most of them as they are.
    std::vector<OptimisedFunction> optimised;
    /// The line that was last asked about.
    std::uint32_t focus = 0;
    /// When it was last edited or asked about, by the count in `uses`.
    std::uint64_t lastUse = 0;
  };

  EditorSupport support;
  Settings settings;
  /// The last that the user was told of.
  std::string coverageFault;
  /// Whether the files that open source rests on are being looked at from time to time.
  bool watching = false;
  std::uint64_t uses = 0;
  /// A header may have many open includers. They are checked in turn, and leave workers for
  /// requests.
  bool isRechecking = false;
  Condition recheckEnded;
  /// By the client's own spelling of the URI, which is how it matches diagnostics.
  std::map<std::string, OpenFile> files;
};

} // namespace scevd
