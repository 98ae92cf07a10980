#pragma once

#include "analysis/input/source/frontend/compiler.h"
#include "analysis/input/source/frontend/plan.h"

namespace scevd {

/// A compiler for the plan, which starts from a precompiled preamble where that pays: from the
/// second time that the same flags and `#include` lines are seen. A preamble with errors is never
/// used. Adds the preamble's headers to `dependencies`. Valid until the next call.
std::unique_ptr<clang::CompilerInstance>
makeCompilerWithPreamble(const Plan &plan, const std::string &subject, Files &files,
                         clang::DiagnosticConsumer &diagnostics, Dependencies &dependencies);

} // namespace scevd
