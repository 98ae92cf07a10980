#pragma once

// Tells two accesses apart by the members that they name, where Clang's type tags cannot. It gives
// no struct's tag to a bit-field, to a member of a union, to an element of a member array, or to
// any member of a struct that ends in a flexible array.

#include <llvm/IR/Instructions.h>

namespace scevd {

/// Whether strict aliasing keeps the store from what the load reads.
bool areDistinctMembers(const llvm::StoreInst &store, const llvm::LoadInst &load);

} // namespace scevd
