#pragma once

#include "analysis/input/source/ast/survey.h"
#include "analysis/input/source/frontend/parse.h"

#include <llvm/ADT/StringSet.h>

namespace scevd {

/// Tells which declarations an error touches. Clang recovers by dropping statements and by taking
/// unknown types for `int`, so what it makes of those may loop quite differently.
class Damage {
public:
  Damage(const Parse &parse, llvm::ArrayRef<clang::Decl *> topLevel);

  [[nodiscard]] bool any() const { return !parse_.errors.empty(); }
  [[nodiscard]] bool touches(const clang::Decl &declaration) const;
  /// Makes mere declarations of the touched functions, here and within.
  void dropBodies(clang::Decl &declaration) const;

private:
  [[nodiscard]] bool containsErrors(const clang::Stmt *statement) const;
  [[nodiscard]] bool touchesText(clang::SourceRange range) const;

  const Parse &parse_;
  /// A statement that uses one of these is dropped without a further error.
  llvm::StringSet<> invalidNames_;
};

/// The functions of the requested file that may loop, with templates and their instances.
/// Fragments come last, and their loops may be those of a function too. `defined` gets all
/// the functions, whether or not they loop. With `keepsAll`, so does the result, if they have code.
std::vector<Survey> findSubjects(const Parse &parse, llvm::ArrayRef<clang::Decl *> topLevel,
                                 std::vector<const clang::FunctionDecl *> &defined, bool keepsAll);

} // namespace scevd
