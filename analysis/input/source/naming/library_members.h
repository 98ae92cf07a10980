#pragma once

// The standard library's classes, by the functions that give their hidden members.

#include <clang/AST/Decl.h>

namespace scevd {

/// Whether this is a standard class whose members users do not write.
bool hidesMembers(const clang::RecordDecl &record);

/// Whether this is a smart pointer to an array, which has `[]` but neither `*` nor `->`.
bool ownsArray(const clang::RecordDecl &library);

/// Whether this holds the elements of a `std::array`, which users index as the array itself.
bool isLibraryArray(const clang::FieldDecl &field);

/// Whether a class within such a class is only a part of how that is made. A user's comparator is
/// not, nor is a container with functions of its own.
bool isLibraryDetail(const clang::RecordDecl &record);

/// The function that gives the scalar `member`, at any depth in an object of class `library`. It is
/// empty if the object itself reads as that member, as an iterator does.
std::optional<llvm::StringRef> libraryFunctionFor(const clang::RecordDecl &library,
                                                  llvm::StringRef member, clang::QualType type);

} // namespace scevd
