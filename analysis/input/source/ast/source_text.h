#pragma once

#include "analysis/model/range.h"

#include <clang/AST/ASTContext.h>

namespace scevd {

/// The text of one function. Its ranges count lines from the function's first.
class SourceText {
public:
  explicit SourceText(const clang::FunctionDecl &function);

  /// In the whole file.
  [[nodiscard]] Range whole() const { return whole_; }
  [[nodiscard]] Range toFile(Range range) const;

  /// Tokens from a macro's body have the range of its use. Nothing outside the function has one.
  [[nodiscard]] std::optional<Range> rangeOf(clang::SourceRange tokens) const;
  /// The text at that range, on one line and shortened.
  [[nodiscard]] std::string textAt(clang::SourceRange tokens) const;
  /// As written or, inside a macro, as expanded.
  [[nodiscard]] std::string textOf(const clang::Expr &expression) const;

  [[nodiscard]] clang::FileID file() const { return file_; }

private:
  [[nodiscard]] clang::CharSourceRange inFile(clang::SourceRange tokens) const;
  [[nodiscard]] Position positionOf(clang::SourceLocation place) const;

  const clang::ASTContext &context_;
  const clang::SourceManager &sources_;
  clang::FileID file_;
  Range whole_;
};

} // namespace scevd
