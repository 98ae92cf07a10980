#pragma once

#include "analysis/input/source/ast/standard.h"
#include "analysis/input/source/lowering/prepare.h"
#include "analysis/input/source/naming/variables.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace scevd {

struct LoweredFunction {
  SourceNotes notes;
  /// For each loop of the notes, how it is written. Null if no remedy may change it.
  std::vector<const WrittenLoop *> open;
};

/// Prepares a function as Clang generated it, and notes how the result relates to the source.
LoweredFunction lower(const Survey &survey, const SourceText &text, llvm::Function &function,
                      Preparation &preparation, clang::Preprocessor &preprocessor,
                      const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals,
                      const PointingIterators &pointing, bool forWork);

/// It reads only the syntax tree, so it can wait until the module is on its way.
SourceNotes withRemedies(LoweredFunction lowered, const Survey &survey, const SourceText &text,
                         clang::Preprocessor &preprocessor);

} // namespace scevd
