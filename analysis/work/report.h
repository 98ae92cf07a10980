#pragma once

#include "analysis/work/summary.h"
#include "analysis/work/task.h"

namespace scevd {

/// The summary and the report of a function whose work is all found. A formula that has grown too
/// large becomes unknown. Throws BadQuestion for a binding outside its type.
WorkReply finish(Draft draft, const Bindings &bindings);

} // namespace scevd
