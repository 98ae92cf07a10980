#pragma once

// From an offset in an object to the C that reads it: `p->rows[i].len`.

#include "analysis/input/source/ast/source_text.h"
#include "analysis/input/source/ast/survey.h"
#include "analysis/input/source/notes.h"

#include <llvm/ADT/StringMap.h>

namespace scevd {

/// An expression of the source.
struct Path {
  std::string text;
  clang::QualType type;
  /// See Spelling.
  std::string start;
  std::string size;
};

/// A scalar's place in an object, in bytes.
struct Offset {
  std::int64_t constant = 0;
  /// Each is a stride, and the text of what it is multiplied by.
  std::vector<std::pair<std::int64_t, std::string>> indices;
  /// The scalar's size.
  std::int64_t size = 0;
};

/// Writes paths as one function's body would.
class Paths {
public:
  Paths(const Survey &survey, const SourceText &text);

  /// Nothing for a variable that cannot be named there.
  [[nodiscard]] std::optional<Path> of(const clang::VarDecl &variable) const;
  [[nodiscard]] std::optional<Path> within(const Path &object, Offset offset) const;
  /// The scalar at that offset from where a pointer or a reference points.
  [[nodiscard]] std::optional<Path> behind(const Path &pointer, Offset offset) const;

  /// With `inBytes`, a pointer stands for its address, and says so.
  [[nodiscard]] Wording wordingOf(const Path &scalar, bool inBytes) const;

private:
  struct Object;

  [[nodiscard]] std::optional<Path> descend(const Object &object, Offset offset) const;
  [[nodiscard]] std::optional<Path> inRecord(const Object &object, const clang::RecordDecl &record,
                                             const Offset &offset) const;
  [[nodiscard]] Object memberOf(const Object &object, const clang::FieldDecl &field) const;
  [[nodiscard]] bool isAmbiguous(const clang::NamedDecl &declaration) const;
  [[nodiscard]] std::int64_t sizeOf(clang::QualType type) const;

  const Survey &survey_;
  const SourceText &text_;
  const clang::ASTContext &context_;
  /// The variables that the function declares or names, by name.
  llvm::StringMap<llvm::SmallPtrSet<const clang::Decl *, 2>> namesakes_;
  /// Those that it names without a scope.
  llvm::SmallPtrSet<const clang::Decl *, 16> plainlyNamed_;
  bool castsPointers_ = false;
};

} // namespace scevd
