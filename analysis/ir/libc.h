#pragma once

// What the C library's routines write and return, beyond what LLVM knows. All of it holds only for
// a call that is trusted; see trust.h.

#include "analysis/ir/conditions.h"

namespace scevd {

/// Gives the call the attributes that its row has.
void describeTrusted(llvm::CallBase &call);

/// What else holds of a routine's result, once it has passed this test.
std::optional<Comparison> impliedBy(const Comparison &passed);

/// Whether it writes to a standard stream.
bool isOutput(const llvm::Function &function);
/// Whether such output may run the module's own code, or change its memory.
bool hooksOutput(const llvm::Module &module);

/// Marks the output functions of such a module.
constexpr llvm::StringLiteral hookedAttribute = "scevd.hooked";
/// Marks a call that may set `errno`, though its attributes do not say so.
constexpr llvm::StringLiteral setsErrnoAttribute = "scevd.sets-errno";

} // namespace scevd
