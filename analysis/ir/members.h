#pragma once

// Tells two accesses apart by the members that they name, where Clang's type tags cannot. It gives
// no struct's tag to a bit-field, to a member of a union, to an element of a member array, or to
// any member of a struct that ends in a flexible array.

namespace llvm {
class GEPOperator;
class Instruction;
class LoadInst;
class StoreInst;
class Type;
class Value;
} // namespace llvm

namespace scevd {

/// The step, if it is `&pointer->member` for a struct that is no union.
const llvm::GEPOperator *asMember(const llvm::Value &step);
/// The step, if it is `&array[i]`.
const llvm::GEPOperator *asSubscript(const llvm::Value &step);
/// Whether the subscript is of a struct's array, other than the last member.
bool staysInMember(const llvm::GEPOperator &subscript);
bool isUnion(const llvm::Type &type);

/// Whether strict aliasing keeps the store from the load, by the members that they name.
bool areDistinctMembers(const llvm::StoreInst &store, const llvm::LoadInst &load);
/// Likewise for an assignment to a local struct, which cannot hold the struct that is read.
bool assignsOtherStruct(const llvm::Instruction &writer, const llvm::LoadInst &load);
/// Whether it assigns to an element of a struct's array, and the load reads another member of the
/// same struct.
bool assignsOtherMember(const llvm::Instruction &writer, const llvm::LoadInst &load);
/// Whether it fills or copies into a struct's array, which lies behind the member that is read. An
/// index is not negative.
bool fillsLaterArray(const llvm::Instruction &writer, const llvm::LoadInst &load);

} // namespace scevd
