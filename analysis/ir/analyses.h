#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace scevd {

/// `opt` takes a missing data layout from the triple, which decides how wide a pointer is.
std::optional<std::string> layoutFromTriple(llvm::StringRef triple, llvm::StringRef layout);

/// What the C library offers on the function's target.
llvm::TargetLibraryInfo libraryInfoFor(const llvm::Function &function);

/// Whether the instruction calls `setjmp` or its like. Clang marks those only in a hosted program.
bool returnsTwice(const llvm::Instruction &instruction);
bool callsSetjmp(const llvm::Function &function);

/// Whether an attribute or a pragma gives it a section, where a linker script or a tool may patch
/// it, or put more of its kind behind it.
bool isPlacedByHand(const llvm::GlobalObject &global);

/// ScalarEvolution's trip multiple. Its sum of a zero-extended count recurses for ever when the
/// limit on a sum's operands is low, so it is asked under the default limit.
unsigned tripMultipleOf(const llvm::Loop &loop, llvm::ScalarEvolution &evolution);

/// A fresh ScalarEvolution with what it needs. Its answers depend on the order of the questions,
/// so each independent line of questioning gets its own.
struct Analyses {
  explicit Analyses(llvm::Function &function);

  /// Whether every cycle is a loop: none has two entries, and `longjmp` makes none.
  [[nodiscard]] bool hasOnlyLoops() const;

  // Each list is made on first use, so that no loop has to search the whole function.
  /// The calls of `setjmp` and its like.
  [[nodiscard]] llvm::ArrayRef<llvm::Instruction *> setjmps() const;
  /// The divisions by something that is no constant.
  [[nodiscard]] llvm::ArrayRef<llvm::Instruction *> divisions() const;
  /// The instructions that may write to memory.
  [[nodiscard]] llvm::ArrayRef<llvm::Instruction *> writers() const;

  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::ScalarEvolution evolution;

private:
  using List = std::optional<std::vector<llvm::Instruction *>>;
  llvm::ArrayRef<llvm::Instruction *> listOf(List &list,
                                             bool (*belongs)(const llvm::Instruction &)) const;

  mutable std::optional<bool> hasOnlyLoops_;
  mutable List setjmps_;
  mutable List divisions_;
  mutable List writers_;
};

/// In bytes, for a local or global variable that no access may go beyond.
std::optional<std::uint64_t> sizeOfVariable(const llvm::Value &object);

} // namespace scevd
