#pragma once

#include "server/rpc/router.h"

namespace scevd {

/// Every method but `exit` and `$/cancelRequest`, which are the connection's own.
Router makeRouter();

} // namespace scevd
