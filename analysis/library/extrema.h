#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// If the standard's function of this name is `min`, `max` or `clamp` of integers, without a
/// comparator: computes the value in place of each call whose result is read at once.
void replaceExtrema(llvm::Function &function, llvm::StringRef name, unsigned bits, bool isSigned);

/// Gives `ranges::advance(it, n, bound)` a body without branches, for iterators that hold just a
/// pointer: it moves by n or by the distance to the bound, whichever is nearer to 0.
void replaceBoundedAdvance(llvm::Function &function, std::uint64_t elementBytes);

} // namespace scevd
