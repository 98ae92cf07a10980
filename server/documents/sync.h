#pragma once

// LSP's text synchronisation, and finding the text that a request is about.

#include "protocol/lsp.h"
#include "server/daemon/session.h"

namespace scevd {

Task<> didOpen(Session &session, DidOpenParams params);
Task<> didChange(Session &session, DidChangeParams params);
Task<> didClose(Session &session, DidCloseParams params);

/// Gives up a document whose text is no longer known, so that no old answer passes for current.
void loseDocument(Session &session, const std::string &uri, const std::string &cause);

/// A file's path, so that every spelling of its URI names the same document; else the URI.
std::string documentName(const std::string &uri);

/// The session's text as it is at this call, else the file. Throws RpcError, here or in the task,
/// if there is neither or it is neither IR nor source.
Task<Snapshot> snapshotOf(Session &session, const std::string &uri);
/// Likewise, whatever the text holds.
Task<Snapshot> anyTextOf(Session &session, const std::string &uri);

} // namespace scevd
