#pragma once

#include "analysis/input/source/frontend/command/semantics.h"
#include "analysis/source.h"

#include "analysis/input/source/frontend/project_files.h"
#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace scevd {

/// A parse under way. It is complete when the consumer gets HandleTranslationUnit.
struct Parse {
  clang::CompilerInstance &compiler;
  const Semantics &semantics;
  /// Each inclusion of the requested file. None of its declarations comes from a preamble.
  std::vector<clang::FileID> subjects;
  /// Where the compiler found errors, those in a preamble included.
  std::vector<clang::SourceLocation> errors;
  /// Empty unless the request covers them. Their loops are wanted as a subject's are.
  ProjectFiles included;
};

/// Compiles the request as far as an AST, which goes to the consumer that `consume` makes. It does
/// so once at most, and also when there are errors. Fills in all of `result` but its functions;
/// its problems go before any that the consumer adds. Says whether a brace is never closed.
bool parse(const SourceRequest &request, CompiledSource &result,
           llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(const Parse &)> consume);

} // namespace scevd
