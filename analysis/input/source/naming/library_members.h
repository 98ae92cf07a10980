#pragma once

// The standard library's small classes, by the functions that give their hidden members. Those are
// told apart by their types, since their names differ from library to library.

#include <clang/AST/Decl.h>

namespace scevd {

/// Whether this is a standard class whose members users do not write.
bool hidesMembers(const clang::RecordDecl &record);

/// Whether this is a smart pointer to an array, which has `[]` but neither `*` nor `->`.
bool ownsArray(const clang::RecordDecl &library);

/// Whether this holds the elements of a `std::array`, which users index as the array itself.
bool isLibraryArray(const clang::FieldDecl &field);

/// Whether its size is that of the container in it.
bool isAdaptor(const clang::RecordDecl &library);

/// Whether a class within such a class is only a part of how that is made. A user's comparator is
/// not, nor is a class with functions of its own.
bool isLibraryDetail(const clang::RecordDecl &record);

/// The function that gives the scalar of this type, at any depth in an object of class `library`.
/// It is empty if the object itself reads as that scalar, as an iterator does.
std::optional<llvm::StringRef> libraryFunctionFor(const clang::RecordDecl &library,
                                                  clang::QualType type);

} // namespace scevd
