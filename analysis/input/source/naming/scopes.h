#pragma once

// What an identifier would mean if it were written at the head of one of a function's loops.

#include "analysis/input/source/ast/survey.h"

#include <llvm/ADT/StringSet.h>

namespace clang {
class Preprocessor;
} // namespace clang

namespace scevd {

class Scopes {
public:
  Scopes(const Survey &survey, clang::Preprocessor &preprocessor);

  /// Whether a macro would replace the identifier at some loop. `isCalled` if `(` is to follow.
  [[nodiscard]] bool isMacro(llvm::StringRef name, bool isCalled = false) const;
  /// The loops, by position, at which the function's own scopes give its name to something else.
  [[nodiscard]] std::vector<std::uint32_t> loopsHiding(const clang::NamedDecl &declaration) const;
  /// Those at which its text from textOfGlobal() is hidden, or not yet declared.
  [[nodiscard]] std::vector<std::uint32_t> loopsLacking(const clang::VarDecl &global) const;
  /// Whether its members can be named at every loop.
  [[nodiscard]] bool isDefined(const clang::RecordDecl &record) const;
  /// Whether a member of `*this`, or the base class before it, needs `this->`.
  [[nodiscard]] bool needsThis(llvm::StringRef name, bool isInherited) const;
  /// A variable of a namespace or a class, with as much of its scope as every loop needs. Nothing
  /// if no scope picks it out.
  [[nodiscard]] std::optional<std::string> textOfGlobal(const clang::VarDecl &variable) const;

private:
  [[nodiscard]] bool comesBefore(const clang::Decl &declaration, const WrittenLoop &loop) const;
  [[nodiscard]] bool isLocal(llvm::StringRef name) const;
  /// Whether the name, alone, may mean something nearer than what the file's top level declares.
  [[nodiscard]] bool mayBeNearer(llvm::StringRef name) const;

  const Survey &survey_;
  clang::Preprocessor &preprocessor_;
  /// The globals that the function names without a scope, and that no `using` of its own brings.
  llvm::SmallPtrSet<const clang::Decl *, 16> plainGlobals_;
  /// The members that it names without `this->`.
  llvm::StringSet<> plainMembers_;
};

} // namespace scevd
