#pragma once

// What the source says and IR cannot. It travels as metadata and attributes.

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Metadata.h>

namespace scevd {

struct Tag {
  /// It comes from a callee, so to the reader it is part of a call.
  static constexpr llvm::StringLiteral Inlined = "scevd.inlined";
  /// It subscripts an array, and the index must be within the size that its type gives.
  static constexpr llvm::StringLiteral Subscript = "scevd.subscript";
  /// It subtracts two pointers, which must lie in one object.
  static constexpr llvm::StringLiteral PointerDifference = "scevd.difference";
  /// It ends the header of a loop whose count OpenMP works out beforehand, so that it cannot hang.
  static constexpr llvm::StringLiteral Finite = "scevd.finite";
  /// It copies a struct, where the source has no call.
  static constexpr llvm::StringLiteral Assignment = "scevd.assignment";
  /// It reads or writes a cell of a container's model; see library/routine.h.
  static constexpr llvm::StringLiteral Cell = "scevd.cell";
  /// It is the end of a container, which takes no assumption to lie in its object.
  static constexpr llvm::StringLiteral InObject = "scevd.in-object";
  /// It writes elements that hold no container.
  static constexpr llvm::StringLiteral SparesCells = "scevd.spares-cells";
  /// It writes the elements of the container whose pointer it is given.
  static constexpr llvm::StringLiteral WritesElements = "scevd.writes-elements";
};

/// Attributes that a function is given on its way into a unit or a World.
struct Label {
  /// It was compiled from C or C++.
  static constexpr llvm::StringLiteral Source = "scevd.source";
  /// Its file has a struct with the attribute `may_alias`, so its members may lie in any object.
  static constexpr llvm::StringLiteral Punning = "scevd.punning";
  /// The source calls it, though each call may have been inlined since.
  static constexpr llvm::StringLiteral Called = "scevd.called";
  /// It has loops. The value tells which module it came from, and its name there.
  static constexpr llvm::StringLiteral Home = "scevd.home";
  /// Its file has a body for it, or replaces what it rests on, so it is not the library's.
  static constexpr llvm::StringLiteral Defined = "scevd.defined";
  /// Its body is only for inlining, and the one that is linked may differ.
  static constexpr llvm::StringLiteral InlineOnly = "scevd.inline-only";
  /// See addStandIn().
  static constexpr llvm::StringLiteral StandIn = "scevd.stand-in";
  /// A hash of its body as written, where another file may have a second one.
  static constexpr llvm::StringLiteral Body = "scevd.body";
  /// Its body is not to be relied on.
  static constexpr llvm::StringLiteral Distrusted = "scevd.distrusted";
  /// It is a model of a library's function, or a part of one.
  static constexpr llvm::StringLiteral Model = "scevd.model";
  /// A model stands for it, and is the only one to call it.
  static constexpr llvm::StringLiteral Modelled = "scevd.modelled";
  /// On a call whose work a charge stands for. The value is a Payment; see library/charges.h.
  static constexpr llvm::StringLiteral Paid = "scevd.paid";
  /// On an indirect call, with a value that tells it from the others of its file.
  static constexpr llvm::StringLiteral Site = "scevd.site";
  /// It has a `volatile` local that is read as a plain one.
  static constexpr llvm::StringLiteral PrivateVolatile = "scevd.private-volatile";
  /// On a variable that no other file can name.
  static constexpr llvm::StringLiteral Local = "scevd.local";
  /// The name of the unknown function that stands for whatever runs while a coroutine waits.
  static constexpr llvm::StringLiteral Suspension = "scevd.suspend";
};

inline void tag(llvm::Instruction &instruction, llvm::StringRef kind) {
  instruction.setMetadata(kind, llvm::MDNode::get(instruction.getContext(), {}));
  // Inlining may turn a call into an `invoke`, which keeps the attributes alone.
  if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    call->addFnAttr(llvm::Attribute::get(instruction.getContext(), kind));
}

inline bool hasTag(const llvm::Value &value, llvm::StringRef kind) {
  if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&value); call && call->hasFnAttr(kind))
    return true;
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  return instruction != nullptr && instruction->hasMetadata(kind);
}

/// Whether the reader sees a call there. The compiler's own copy of a struct is none.
inline bool isPartOfCall(const llvm::Instruction &instruction) {
  return hasTag(instruction, Tag::Inlined) ||
         (llvm::isa<llvm::CallBase>(instruction) && !hasTag(instruction, Tag::Assignment));
}

} // namespace scevd
