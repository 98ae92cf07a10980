#pragma once

#include <llvm/IR/Instructions.h>

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace scevd {

/// `left predicate right`. A truth value of any other kind is compared with false.
struct Comparison {
  llvm::CmpInst::Predicate predicate;
  llvm::Value *left;
  llvm::Value *right;
  /// The truth value that this is, and the truth that it has; null for a case of a switch.
  llvm::Value *condition = nullptr;
  bool truth = true;
};

/// Comparisons that all hold exactly when `condition` is `truth`.
std::vector<Comparison> conjunctsOf(llvm::Value &condition, bool truth);

/// Comparisons that all hold exactly when the terminator goes to a block that `wanted` accepts;
/// nothing if its choice cannot be put so.
std::optional<std::vector<Comparison>>
conditionsToReach(llvm::Instruction &terminator,
                  llvm::function_ref<bool(const llvm::BasicBlock *)> wanted);

/// What held on every path to `block`, earliest first, going back no further than `since`.
std::vector<Comparison> guardsOf(const llvm::BasicBlock &block, const llvm::DominatorTree &tree,
                                 const llvm::BasicBlock *since = nullptr);

/// The same for the edge from one block to another.
std::vector<Comparison> guardsOfEdge(llvm::BasicBlock &from, const llvm::BasicBlock &to,
                                     const llvm::DominatorTree &tree,
                                     const llvm::BasicBlock *since);

/// `condition ? ifTrue : ifFalse`, from a select or from a phi that joins one branch.
struct Choice {
  llvm::Value *condition;
  llvm::Value *ifTrue;
  llvm::Value *ifFalse;
};
std::optional<Choice> asChoice(llvm::Value &value, const llvm::DominatorTree &tree);

} // namespace scevd
