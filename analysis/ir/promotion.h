#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// Makes values of the function's scalar variables, as `mem2reg` does.
void promoteVariables(llvm::Function &function);

} // namespace scevd
