#pragma once

#include "analysis/model/cost.h"
#include "analysis/model/question.h"

#include <functional>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace scevd {

/// A function to cost, and how its parts read to the user. Costing leaves it as it was.
struct CostSubject {
  llvm::Function &function;
  std::string functionName;
  /// The user's name for a value or a block of `function`.
  std::function<std::string(const llvm::Value &)> nameOf;
  std::function<std::optional<Range>(const llvm::Instruction &)> rangeOf;
  /// The id of the loop with this header, or nothing for a loop that is not listed.
  std::function<std::optional<std::string>(const llvm::BasicBlock &)> loopId;
};

/// Whose tests are wanted. A real pipeline shows the two passes different code.
enum class Tester : std::uint8_t { Both, IndVars, Unroller };

/// The cost tests that the transforms would make on each loop, or with `value` the one test on
/// that value. The question's limits are already in force. Throws BadQuestion.
std::vector<Expansion> expansionCosts(const CostSubject &subject, const Question &question,
                                      llvm::Value *value, Tester tester = Tester::Both);

/// Source has no blocks, so it gets these words.
inline std::string sourceInsertionBlock(const Expansion &expansion) {
  return expansion.transform.value_or("runtime-unrolling") == "runtime-unrolling"
             ? "the loop's entry"
             : "the loop";
}

/// Throws BadQuestion.
InstructionCost instructionCost(const CostSubject &subject, const Question &question,
                                llvm::Instruction &instruction);

} // namespace scevd
