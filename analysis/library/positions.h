#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// For a function whose models are inlined and whose variables are values: turns comparisons of
/// iterators into those of their positions, where each iterator leads back to its container.
void compareByPosition(llvm::Function &function);

/// Removes what models have only while variables become values.
void removePins(llvm::Function &function);

} // namespace scevd
