#pragma once

#include "server/daemon/session.h"

namespace scevd {

/// The session's open source files, as they are now.
Buffers openBuffers(const Session &session);

/// With the files that the client has lent so far, if the options say that it lends.
Buffers buffersFor(const Session &session, const CompileOptions &options);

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
  bool isAudited = false;
  bool wantsWork = false;
  std::optional<OptimiserTask> optimiser;
  /// Called if the module of a file with loops comes while the compile still runs.
  std::function<void(const std::string &bitcode)> onModule;
};

/// The document's compilation if nothing that it rests on has changed, and else a new one, which
/// concurrent requests share. A compiler that fails gives a problem. `progress` may be null.
Task<std::shared_ptr<Compilation>> compile(Session &session, CompileOrder order,
                                           Cancellation &cancellation, Progress *progress);

/// The request without its texts.
SourceRequest requestFor(const Session &session, const CompileOrder &order);
/// Adds the texts.
SourceRequest withTexts(SourceRequest request, const CompileOrder &order);
/// Higher than any before.
std::uint64_t nextSerial();

std::string textOf(const Outline &outline);

/// How many bytes at the start of line 0 the compiler is not given: a byte-order mark.
std::uint32_t hiddenBytes(const Outline &text);

} // namespace scevd
