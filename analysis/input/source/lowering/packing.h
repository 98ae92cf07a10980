#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// A small struct is passed and returned in registers. Once its callee is inlined, this leads each
/// member that is taken out straight to the value that was put in. Says whether there was one.
bool unpackMembers(llvm::Function &function);

} // namespace scevd
