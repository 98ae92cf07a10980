#pragma once

#include "analysis/bounds/loop_model.h"
#include "analysis/ir/working_copy.h"
#include "analysis/naming/origin.h"

namespace scevd {

/// A working copy with its models. ScalarEvolution remembers what it was asked, so each line of
/// questioning gets its own.
struct Workbench {
  Workbench(llvm::Function &function, const Origin &origin, const Wishes &wishes,
            llvm::ArrayRef<Fact> facts, Trust trust, const llvm::Value *focus = nullptr,
            WorkingCopy::Outlook outlook = WorkingCopy::Outlook::Certain)
      : copy(function, focus, facts, trust, WorkingCopy::Names::Dropped, outlook),
        words(origin.vocabularyFor(copy)), model(copy, *words, wishes) {}

  const llvm::Loop &loopAt(const llvm::BasicBlock &header) {
    return *copy.analyses().loops.getLoopFor(llvm::cast<llvm::BasicBlock>(copy.copyOf(header)));
  }

  WorkingCopy copy;
  std::unique_ptr<Vocabulary> words;
  FunctionModel model;
};

} // namespace scevd
