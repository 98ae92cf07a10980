#pragma once

#include "analysis/ir/scope_facts.h"
#include "analysis/model/formula.h"

#include <map>

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace scevd {

/// The facts that a question brings, sorted by the scope that may use them. A narrower scope gets
/// what the program takes back, so that none of its answers rests on a broken trust.
struct Knowledge {
  Knowledge(std::vector<Fact> ofFile, std::vector<Fact> ofProgram);

  std::vector<Fact> inFunction;
  /// Each is empty if it has no more than the one before.
  std::vector<Fact> inFile;
  std::vector<Fact> inProgram;

  /// The constants that each of some calls passes.
  std::map<std::uint64_t, std::vector<Fact>> calls;

  /// For values, which use no more than the file.
  [[nodiscard]] const std::vector<Fact> &upToFile() const {
    return inFile.empty() ? inFunction : inFile;
  }
  /// All that an answer about the function may take on trust.
  [[nodiscard]] Trust trustFor(const llvm::Function &function) const;
};

/// The trust as assumptions, whose texts name the calls in `blocks` and the facts of `marks`.
std::vector<Assumption> assumptionsOf(Trust trust, llvm::ArrayRef<llvm::CallBase *> marks,
                                      llvm::ArrayRef<llvm::BasicBlock *> blocks = {});

} // namespace scevd
