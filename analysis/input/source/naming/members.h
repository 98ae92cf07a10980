#pragma once

// Which member of a class a name finds.

#include <clang/AST/DeclCXX.h>

namespace scevd {

/// An object's class, then each base on the way to one of its parts.
using Lineage = llvm::SmallVector<const clang::CXXRecordDecl *, 2>;

/// The classes in which a search from `record` finds the name, once for each way to them.
std::vector<const clang::CXXRecordDecl *> declarersOf(const clang::CXXRecordDecl &record,
                                                      clang::DeclarationName name);

/// What goes before the name for it to mean the last class's member: nothing, `Base::` or
/// `Slot<1>::`. Absent if no base's name picks that part out.
std::optional<std::string> qualifierFor(const Lineage &lineage, clang::DeclarationName name);

/// The pointer that the class's `size()` subtracts from this one, if that is all it does.
const clang::FieldDecl *startFor(const clang::FieldDecl &end);

/// A public function that only returns the field, if `user` may not name the field itself.
const clang::CXXMethodDecl *getterFor(const clang::FieldDecl &field,
                                      const clang::FunctionDecl &user);

} // namespace scevd
