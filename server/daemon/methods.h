#pragma once

#include "server/rpc/router.h"

namespace scevd {

/// Every method but `exit`, which is the connection's own.
Router makeRouter();

} // namespace scevd
