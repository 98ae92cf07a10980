#pragma once

// What a compiler's flag does to the code and IR cannot say. It travels as metadata.

#include <llvm/IR/Instruction.h>
#include <llvm/IR/Metadata.h>

namespace scevd {

constexpr llvm::StringLiteral unsupportedTag = "scevd.unsupported";

/// Other threads run this store too, so the memory need not hold what it stored.
constexpr llvm::StringLiteral concurrentTag = "scevd.concurrent";

/// On a function with OpenMP regions, which stand in it as sequential code.
constexpr llvm::StringLiteral threadsAttribute = "scevd-threads";

/// Says that the instruction stands for what a flag may do. `cause` is a sentence that names it.
inline void tagUnsupported(llvm::Instruction &instruction, llvm::StringRef cause) {
  llvm::LLVMContext &context = instruction.getContext();
  instruction.setMetadata(unsupportedTag,
                          llvm::MDNode::get(context, llvm::MDString::get(context, cause)));
}

/// That sentence, or nothing.
inline llvm::StringRef unsupportedCause(const llvm::Instruction &instruction) {
  const llvm::MDNode *tag = instruction.getMetadata(unsupportedTag);
  const auto *cause = tag != nullptr && tag->getNumOperands() == 1
                          ? llvm::dyn_cast_or_null<llvm::MDString>(tag->getOperand(0))
                          : nullptr;
  return cause != nullptr ? cause->getString() : "";
}

} // namespace scevd
