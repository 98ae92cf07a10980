#pragma once

// Has a worker look at a whole file, or a whole program.

#include "server/daemon/session.h"

namespace scevd {

/// The files of a program by documentName(). Source is compiled, with its module.
using Program = std::map<std::string, Snapshot>;

/// Equal for programs whose code is the same.
ContentKey contentKey(const Program &program);

/// What widenScope() needs to know of a program. It takes a pass over all the files.
struct ProgramDigest {
  explicit ProgramDigest(const Program &program);

  ContentKey key;
  std::size_t bytes = 0;
  /// The first file that does not compile.
  std::optional<std::string> broken;
  std::map<const Document *, std::size_t> positions;
};

/// Starts the job that widenScope() will want for a source file. It runs while the ticket is held.
PendingReply startWidening(Session &session, const std::string &bitcode,
                           std::optional<double> deadline);

/// `file` scope for the document, or `program` scope if it is one of a program's files. A scope
/// that cannot be reached gives way to the next narrower. `deadline` is that of one function.
/// Who asks about each of its files gives its `digest`.
Task<WiderScope> widenScope(Session &session, Snapshot document, const Program &program,
                            std::optional<double> deadline, Request &request,
                            const ProgramDigest *digest = nullptr);

/// Work that starts on `file` scope before all of that is known.
using Meanwhile = std::function<Task<>(WiderScope)>;

/// As widenScope() for a file of IR alone. If its job is seen under way and there is another
/// worker, this awaits `meanwhile` too. What that finds holds only if the result has `file` scope.
Task<WiderScope> widenBeside(Session &session, Snapshot document, std::optional<double> deadline,
                             Request &request, Meanwhile meanwhile);

} // namespace scevd
