#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace scevd {

/// Which part of a vectorised or unrolled loop this is, as `Loop::role` has it. It goes by the
/// metadata and the shapes that those passes leave, since names may be gone.
std::optional<std::string> roleOf(const llvm::Loop &loop, const llvm::LoopInfo &all);

} // namespace scevd
