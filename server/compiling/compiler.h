#pragma once

#include "server/daemon/session.h"

namespace scevd {

/// The session's open source files, as they are now.
Buffers openBuffers(const Session &session);

/// What a request wants compiled.
struct CompileOrder {
  /// As documentName() gives it.
  std::string name;
  Snapshot snapshot;
  Buffers buffers;
  CompileOptions options;
  /// Whether a scope beyond `function` will be asked for.
  bool wantsModule = false;
  Coverage coverage = Coverage::File;
  std::uint32_t entry = 0;
  /// Called if the module of a file with loops comes while the compile still runs.
  std::function<void(const std::string &bitcode)> onModule;
};

/// The document's compilation if nothing that it rests on has changed, and else a new one, which
/// concurrent requests share. A compiler that fails gives a problem. `progress` may be null.
Task<std::shared_ptr<Compilation>> compile(Session &session, CompileOrder order,
                                           Cancellation &cancellation, Progress *progress);

/// The files that have entries in the options' database. Throws BadQuestion.
Task<std::vector<std::string>> listSources(Session &session, CompileOptions options);

std::string textOf(const Outline &outline);

/// How many bytes at the start of line 0 the compiler is not given: a byte-order mark.
std::uint32_t hiddenBytes(const Outline &text);

} // namespace scevd
