#pragma once

#include "server/compiling/compiler.h"

namespace scevd {

/// A header's compilation, with the instances of its templates that its other includers make.
/// Those get nothing from `file` scope. Gives `first` if there are no others.
Task<std::shared_ptr<Compilation>> withAllInstances(Session &session, CompileOrder order,
                                                    std::shared_ptr<Compilation> first,
                                                    Cancellation &cancellation);

} // namespace scevd
