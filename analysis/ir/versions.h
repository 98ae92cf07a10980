#pragma once

// What holds of an iterator only while its container is unchanged.

#include "analysis/ir/memory.h"

namespace scevd {

/// `(value, a, b, c, d, …)` gives `value` if a and b are the same version of a container, and c and
/// d, and so on. Else it gives anything. Two versions are the same only if they come from one read
/// or write: numbers that happen to be equal say nothing.
constexpr llvm::StringLiteral versionGuard = "scevd.guard";

bool isVersionGuard(const llvm::Value &value);

/// Once memory is promoted, puts its value in place of each guard whose versions are the same.
void liftVersionGuards(llvm::Function &function, MemoryNotes &notes);

} // namespace scevd
