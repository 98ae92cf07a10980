#pragma once

#include "analysis/ir/conditions.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace scevd {

struct Analyses;

/// One way out of a loop. `a && b` makes two.
struct ExitTest {
  llvm::BasicBlock *block;
  /// What must hold for the loop to go on; nothing for a branch that is no comparison.
  std::optional<Comparison> stay;
  /// Whether every trip that goes round has passed it.
  bool everyTrip = false;
  /// Whether it is the only test in its block's branch.
  bool wholeBranch = false;
  /// Set where no test decides: a call whose exception the function catches, one that may `longjmp`
  /// out of the loop, or a branch that a `longjmp` may undo.
  const llvm::Instruction *jump = nullptr;
  /// For the `b` of `a || b`: the last block before it that every trip runs, and what holds just
  /// when a trip goes from there to the test.
  const llvm::BasicBlock *fork = nullptr;
  std::vector<Comparison> approach;

  /// Whether the trip that leaves by this test never gets to that block.
  [[nodiscard]] bool comesBefore(const llvm::BasicBlock &other,
                                 const llvm::DominatorTree &tree) const;
  /// The instruction to point at.
  [[nodiscard]] const llvm::Value &place() const;
};

/// The loop's exits, those of every trip first and in the order that they run. A call that
/// ends the program, or throws or jumps out of the function, does not return, and is no exit.
std::vector<ExitTest> exitTestsOf(const llvm::Loop &loop, const Analyses &analyses);

/// A call in the loop that may exit, throw or jump out.
const llvm::Instruction *callThatMayNotReturn(const llvm::Loop &loop);
/// One whose body is in sight, and has a path that does so.
const llvm::Instruction *inlinedCallThatMayFail(const llvm::Loop &loop);

} // namespace scevd
