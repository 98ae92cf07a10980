#pragma once

// Code that stands for what a flag does and the generated code does not show. Every analysis takes
// it for what it seems to be, at every scope, so none needs to know the flag.

#include <llvm/IR/IRBuilder.h>

namespace scevd {

/// Adds such code before one instruction. Each piece is tagged with `cause`; see tagUnsupported().
class Unknowns {
public:
  Unknowns(llvm::Instruction &before, llvm::StringRef cause) : builder_(&before), cause_(cause) {}

  /// Any value, and another each time.
  llvm::Value *value(llvm::Type &type);
  /// Gives any value to the variable at this address.
  void overwrite(llvm::Value &address);
  /// Gives any value to all memory that can be reached through the pointer.
  void overwriteAll(llvm::Value &pointer);
  /// Changes any memory that is not a local variable's alone.
  void synchronize();
  /// Keeps a local variable in memory. If it is `exposed`, any call may change it.
  llvm::Instruction &pin(llvm::AllocaInst &local, bool exposed);

private:
  llvm::CallInst *call(llvm::StringRef name, llvm::Type &result, llvm::Value *argument,
                       llvm::MemoryEffects effects, bool captures = false);

  llvm::IRBuilder<> builder_;
  llvm::StringRef cause_;
};

/// The variable that the instruction pins, or null.
const llvm::Value *pinnedBy(const llvm::Instruction &instruction);

/// Once variables are values, removes the unknown ones that nothing uses, and the pins that only
/// kept variables from becoming values. They would add to the loops' costs.
void removeIdleUnknowns(llvm::Function &function);

} // namespace scevd
