#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// Turns each test of what `a <=> b` gave into a comparison of a and b.
void foldOrderings(llvm::Function &function);

} // namespace scevd
