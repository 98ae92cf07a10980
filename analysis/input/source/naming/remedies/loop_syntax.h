#pragma once

#include "analysis/input/source/naming/remedies/remedies.h"

#include <clang/AST/Expr.h>

namespace scevd {

/// A `for`, `while` or `do` loop, as the remedies see it.
struct LoopSyntax {
  const Survey &survey;
  const WrittenLoop &written;
  const SourceText &text;
  const clang::ASTContext &context;
  clang::Preprocessor &preprocessor;
  const clang::Expr &condition;

  /// An edit at the start of a token, or in place of some. Nothing for text from a macro's body.
  [[nodiscard]] std::optional<TextEdit> insertBefore(clang::SourceLocation token,
                                                     std::string added) const;
  [[nodiscard]] std::optional<TextEdit> replace(clang::SourceRange tokens, std::string with) const;
  /// A declaration that is valid anywhere in the function. `name` may be empty.
  [[nodiscard]] std::string declare(clang::QualType type, llvm::StringRef name) const;
  /// The comparisons that `&&` joins in the condition, from left to right; null for other parts.
  [[nodiscard]] std::vector<const clang::BinaryOperator *> comparisons() const;
};

/// Whether `test` holds for the statement or a part of it.
bool anyPart(const clang::Stmt *statement, llvm::function_ref<bool(const clang::Stmt &)> test);
/// What an assignment, `++`, `--` or `&` is applied to; null for anything else.
const clang::Expr *exposedBy(const clang::Stmt &statement);
/// The variable, if the expression is just its name.
const clang::VarDecl *variableIn(const clang::Expr *expression);
bool mentions(const clang::Stmt *statement, const clang::VarDecl &variable);

// Each is in the file of its name.
std::optional<Remedy> copyBound(const LoopSyntax &loop);
std::optional<Remedy> copyBases(const LoopSyntax &loop);
std::optional<Remedy> rangeFor(const LoopSyntax &loop);
std::vector<Remedy> widenCounter(const LoopSyntax &loop);

} // namespace scevd
