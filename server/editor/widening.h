#pragma once

#include "server/daemon/session.h"

namespace scevd {

/// The editor's scope for this text if it is ready, and else `function` scope at once. In that case
/// the wider one is begun when the typing pauses, and the editor is refreshed if it says more.
WiderScope scopeAtHand(Session &session, const std::string &uri, const Snapshot &text);

} // namespace scevd
