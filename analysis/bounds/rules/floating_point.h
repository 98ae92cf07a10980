#pragma once

namespace llvm {
class Instruction;
class Loop;
} // namespace llvm

namespace scevd {

/// Whether the test depends on floating-point arithmetic whose result IEEE 754 does not fix, by the
/// instructions' flags, the function's attributes or the target. Given a loop, it looks only there.
bool hasLooseFloats(const llvm::Instruction &test, const llvm::Loop *within = nullptr);

} // namespace scevd
