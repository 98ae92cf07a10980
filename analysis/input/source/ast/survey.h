#pragma once

#include "analysis/model/declared.h"

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

namespace scevd {

/// A loop statement, or a label, which `goto` may make the start of a loop.
struct WrittenLoop {
  clang::Stmt *statement = nullptr;
  /// Where its parent in the AST holds it.
  clang::Stmt **slot = nullptr;
  /// The loop statement around it, by index.
  std::optional<std::size_t> parent;
  clang::SourceRange range;
  clang::SourceRange head;
  /// The variables that can be named on entry.
  std::vector<const clang::VarDecl *> scope;
  /// What each name that the function declares means there, be it a variable or not.
  llvm::StringMap<const clang::NamedDecl *> locals;
  llvm::SetVector<const clang::VarDecl *> mentioned;
  /// Those that its head or its body declares.
  llvm::SmallPtrSet<const clang::VarDecl *, 4> declared;
  /// A jump from outside to a label within, or a `continue` or `setjmp` in its step or test.
  const clang::Stmt *jumpInto = nullptr;
  /// The later labels outside it that it jumps to, by index.
  std::vector<std::size_t> jumpsOutTo;
  /// The labels of the next statement in the text, be it in a block further out.
  std::vector<std::size_t> followedBy;
  /// For a label: whether a later statement may jump to it.
  bool jumpedBackTo = false;
  /// Names its blocks in IR; see marks.h.
  unsigned mark = 0;
  /// Each with the index of the injection that computes its expression; see facts/fact_book.h.
  std::vector<std::pair<DeclaredFact, std::optional<std::size_t>>> facts;

  [[nodiscard]] bool isLabel() const { return llvm::isa<clang::LabelStmt>(statement); }
};

/// What one function holds, the bodies of lambdas and blocks aside.
struct Survey {
  enum class Kind : std::uint8_t {
    Function,
    /// `function` stands in for a block, whose code is made along with that of `around`.
    Block,
    /// `function` stands in for statements that are copied to each use, or never run.
    Fragment,
  };

  clang::FunctionDecl *function = nullptr;
  Kind kind = Kind::Function;
  const clang::FunctionDecl *around = nullptr;
  /// In text order.
  std::vector<WrittenLoop> loops;
  /// The local variables, each with its declaration and its other occurrences.
  llvm::MapVector<const clang::VarDecl *, std::vector<clang::SourceLocation>> variables;
  /// Every variable and member that it names.
  llvm::SetVector<const clang::ValueDecl *> named;
  /// Each before its parts.
  std::vector<const clang::Expr *> expressions;
  bool hasHandler = false;

  [[nodiscard]] bool mayLoop() const;
};

Survey survey(clang::FunctionDecl &function);

/// The lines and columns that Clang may give the expression's instructions.
llvm::SmallVector<clang::PresumedLoc, 2> debugPlacesOf(const clang::Expr &expression,
                                                       const clang::SourceManager &sources);

} // namespace scevd
