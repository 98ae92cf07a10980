#pragma once

// The standard library's declarations, by the names that the standard gives them.

#include "analysis/library/routine.h"

#include <clang/AST/DeclCXX.h>

namespace scevd {

/// The classes of iterators that are modelled as just a pointer to their element.
using PointingIterators = llvm::DenseSet<const clang::CXXRecordDecl *>;

/// Whether the standard library declares it. A user's is none, whatever its name and namespace.
bool isLibrarys(const clang::Decl &declaration);

/// Whether only the implementation may use the name, as `_M_start` or `__begin_`.
bool isReserved(const clang::NamedDecl &declaration);

/// Whether it is the standard's class of that name.
bool isStandard(const clang::RecordDecl *record, llvm::StringRef name);

/// What the class calls `name`, such as `iterator`; a null type if it has no such member.
clang::QualType memberType(const clang::CXXRecordDecl &record, llvm::StringRef name);

/// What a pointer points at, or an iterator that only wraps one; else a null type.
clang::QualType pointeeOfIterator(clang::QualType iterator);

/// The family of a container that has a model. One whose pointers are classes has none, nor has
/// one that checks its iterators.
std::optional<ContainerFamily> familyOf(const clang::RecordDecl *record);

/// Whether an object of this type holds such a container.
bool holdsContainer(clang::QualType type);

} // namespace scevd
