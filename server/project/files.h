#pragma once

// A project's files: which a database lists, and their texts.

#include "server/daemon/session.h"

namespace scevd {

/// `scev/files`. Throws BadQuestion.
Task<DatabaseFiles> listFiles(Session &session, CompileOptions options, Request &request);

/// `scev/includes`: the URIs of the project's files that the document includes.
Task<std::vector<std::string>> listIncludes(Session &session, QueryParams params, Request &request);

/// snapshotOf(), but a file whose name tells no language is source if its flags have `-x`.
Task<Snapshot> subjectOf(Session &session, const std::string &uri, const CompileOptions &options,
                         Request &request);

/// The text of a file that a compile included, whatever its name, with that compile.
Task<Snapshot> includedIn(Session &session, std::shared_ptr<Compilation> compilation,
                          std::string path);

} // namespace scevd
