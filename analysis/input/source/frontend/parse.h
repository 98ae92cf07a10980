#pragma once

#include "analysis/input/source/frontend/checkout.h"
#include "analysis/input/source/frontend/foreign_pragmas.h"
#include "analysis/input/source/frontend/injection.h"
#include "analysis/input/source/frontend/plan.h"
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
  std::vector<ForeignBound> foreignBounds;
};

/// A project's `scevd.toml`.
struct FactFile {
  std::string path;
  std::string text;
  /// Why it cannot be read; else empty.
  std::string error;
};

/// A request with its view of the disk, and the plan to compile it.
class Translation {
public:
  /// The request must outlive it.
  explicit Translation(const SourceRequest &request);

  using Consume = llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(const Parse &)>;
  struct Ending {
    unsigned errors = 0;
    bool lacksBrace = false;
    /// Whether the project's text asks which compiler reads it.
    bool asksForCompiler = false;
    bool namesCheckout = false;
  };

  /// Compiles as far as an AST, which goes to the consumer that `consume` makes. It does so once at
  /// most, and also when there are errors. Fills in the result's files, comments and problems,
  /// which go before any that the consumer adds. There must be a plan.
  Ending parse(CompiledSource &result, std::vector<Injection> &injections, Consume consume);
  /// Adds what planning has found.
  void complete(CompiledSource &result);

  const SourceRequest &request;
  llvm::IntrusiveRefCntPtr<Files> files;
  /// Absent if there is nothing to compile.
  std::optional<Plan> plan;
  Checkout checkout;
  std::optional<FactFile> factFile;

private:
  CompiledSource planned_;
  Dependencies dependencies_;
};

} // namespace scevd
