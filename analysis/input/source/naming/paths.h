#pragma once

// From an offset in an object to the C that reads it: `p->rows[i].len`.

#include "analysis/input/source/ast/source_text.h"
#include "analysis/input/source/ast/standard.h"
#include "analysis/input/source/naming/scopes.h"
#include "analysis/input/source/notes.h"

namespace llvm {
class Type;
} // namespace llvm

namespace scevd {

/// An expression of the source.
struct Path {
  std::string text;
  clang::QualType type;
  /// See Spelling.
  std::string start;
  std::string size;
  /// For the data of a container: the text that a subscript can follow instead.
  std::string container;
  /// For a cell of a container's model: the container. The cell itself may have no text.
  std::string owner;
  /// A global or a capture that its text begins with, and that a local may hide.
  const clang::NamedDecl *root = nullptr;
  /// Whether a union holds it with a pointer to something of another size.
  bool isPunned = false;
  /// Whether it is an iterator that leads to one element, and is no number.
  bool isPosition = false;
};

/// A variable part of an offset.
struct Index {
  std::int64_t stride = 0;
  std::string text;
  /// Whether adding a number to it could wrap short of an address's width.
  bool wraps = false;
  /// What is added to the variable, as in `i - 1`.
  std::int64_t added = 0;
};

/// A scalar's place in an object, in bytes.
struct Offset {
  std::int64_t constant = 0;
  std::vector<Index> indices;
  /// The sizes of the records that `constant` was seen to step over whole, as in `p[1]`.
  std::vector<std::int64_t> steps;
  /// What the scalar is read as, and its size.
  const llvm::Type *type = nullptr;
  std::int64_t size = 0;
  /// Whether it is known to be read as a `bool`.
  bool isTruth = false;
  /// Whether it is read as a cell of a container's model.
  bool isCell = false;
  /// If set, no scalar is wanted, and each object that starts at the offset is added here.
  std::vector<Path> *objects = nullptr;
};

/// Writes paths that would read that scalar, in its type, at the head of a function's loops.
class Paths {
public:
  Paths(const Survey &survey, const SourceText &text, const Scopes &scopes,
        const PointingIterators &pointing);

  /// Nothing for a variable that cannot be named there.
  [[nodiscard]] std::optional<Path> of(const clang::VarDecl &variable) const;
  [[nodiscard]] std::optional<Path> within(const Path &object, Offset offset) const;
  /// The scalar at that offset from where a pointer or a reference points.
  [[nodiscard]] std::optional<Path> behind(const Path &pointer, Offset offset) const;

  /// With `inBytes`, a pointer stands for its address, and says so.
  [[nodiscard]] Wording wordingOf(const Path &scalar, bool inBytes) const;
  [[nodiscard]] const Scopes &scopes() const { return scopes_; }

private:
  struct Object;

  [[nodiscard]] std::optional<Path> descend(const Object &object, Offset offset) const;
  [[nodiscard]] std::optional<Path> inRecord(const Object &object, const clang::RecordDecl &record,
                                             const Offset &offset) const;
  [[nodiscard]] std::optional<Path> inFields(const Object &object, const clang::RecordDecl &record,
                                             const Offset &offset) const;
  [[nodiscard]] std::optional<Offset> offsetIn(clang::QualType part, std::int64_t start,
                                               const Offset &offset) const;
  [[nodiscard]] std::optional<Path> inField(const Object &object, const clang::FieldDecl &field,
                                            const Offset &offset) const;
  [[nodiscard]] std::optional<Path> inCapture(const Object &closure, const clang::FieldDecl &field,
                                              const Offset &offset) const;
  [[nodiscard]] std::optional<Path> inLibrary(const Object &scalar) const;
  [[nodiscard]] std::optional<Path> inContainer(const Object &object,
                                                const clang::CXXRecordDecl &container,
                                                const Offset &offset) const;
  [[nodiscard]] std::optional<std::string> fieldText(const Object &object,
                                                     const clang::FieldDecl &field) const;
  [[nodiscard]] std::optional<std::string> memberText(const Object &object, llvm::StringRef name,
                                                      bool isCalled) const;
  [[nodiscard]] bool hasOwnOperator(const Object &object, clang::OverloadedOperatorKind kind) const;
  [[nodiscard]] bool isReadAs(const Object &scalar, const Offset &offset) const;
  [[nodiscard]] std::int64_t sizeOf(clang::QualType type) const;

  const Survey &survey_;
  const SourceText &text_;
  const Scopes &scopes_;
  const PointingIterators &pointing_;
  clang::ASTContext &context_;
};

} // namespace scevd
