#pragma once

#include "analysis/input/source/ast/standard.h"
#include "analysis/input/source/lowering/prepare.h"
#include "analysis/input/source/naming/variables.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace scevd {

/// Prepares a function as Clang generated it, and notes how the result relates to the source.
SourceNotes lower(const Survey &survey, const SourceText &text, llvm::Function &function,
                  Preparation &preparation, clang::Preprocessor &preprocessor,
                  const llvm::DenseMap<const llvm::Value *, const clang::VarDecl *> &globals,
                  const PointingIterators &pointing);

} // namespace scevd
