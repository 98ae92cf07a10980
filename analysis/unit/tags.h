#pragma once

// What the source says of an instruction and IR cannot. It travels as metadata.

#include <llvm/IR/Instruction.h>
#include <llvm/IR/Metadata.h>

namespace scevd {

struct Tag {
  /// It comes from a callee, so to the reader it is part of a call.
  static constexpr llvm::StringLiteral Inlined = "scevd.inlined";
  /// It subscripts an array, and the index must be within the size that its type gives.
  static constexpr llvm::StringLiteral Subscript = "scevd.subscript";
  /// It subtracts two pointers, which must lie in one object.
  static constexpr llvm::StringLiteral PointerDifference = "scevd.difference";
};

inline void tag(llvm::Instruction &instruction, llvm::StringRef kind) {
  instruction.setMetadata(kind, llvm::MDNode::get(instruction.getContext(), {}));
}

inline bool hasTag(const llvm::Value &value, llvm::StringRef kind) {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  return instruction != nullptr && instruction->hasMetadata(kind);
}

} // namespace scevd
