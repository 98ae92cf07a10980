#pragma once

// Declared facts in IR. A mark is a call that changes nothing, and has the fact's value as its
// argument. Only a working copy that is given Trust::Declared believes it.

#include "analysis/ir/aliasing.h"
#include "analysis/model/declared.h"

namespace scevd {

struct FactMark {
  DeclaredFact fact;
  /// The name of the loop that it is about. Empty for `assume`.
  std::string loop;
  bool isSigned = false;
  /// For `stable`: the size of the memory that the argument points at, or 0 if that is a value.
  std::uint64_t bytes = 0;
};

void setFactMark(llvm::CallBase &call, const FactMark &mark);
std::optional<FactMark> factMarkOf(const llvm::Value &call);
llvm::SmallVector<llvm::CallBase *> factMarksIn(const llvm::Function &function);
void nameLoop(llvm::BasicBlock &header, llvm::StringRef name);

/// The loop's own marks, and the assumptions, that each entry into it has passed.
llvm::SmallVector<llvm::CallBase *> factMarksOf(const llvm::Loop &loop,
                                                const llvm::DominatorTree &tree);

/// A store of the loop to what a mark of `stable` is about, if it plainly has one.
const llvm::Instruction *storeAgainst(const llvm::CallBase &mark, const llvm::Loop &loop);

/// The plainest value that is 0 just when this one is.
llvm::Value &truthIn(llvm::Value &value);

/// States each assumption, and has no writer of a loop change what is stable in it.
void believeFacts(Analyses &analyses, Aliasing &aliasing, llvm::Function &function);

} // namespace scevd
