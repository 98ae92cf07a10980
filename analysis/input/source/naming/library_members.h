#pragma once

// The standard library's classes, by the functions that give their hidden members.

#include "analysis/input/source/naming/paths.h"

namespace scevd {

/// Whether this is a standard class whose members users do not write.
bool hidesMembers(const clang::RecordDecl &record);

/// Whether this holds the elements of a `std::array`, which users index as the array itself.
bool isLibraryArray(const clang::FieldDecl &field);

/// What users write for the scalar `member`, at any depth in an object of class `library`.
/// `object` has the object's text and the member's type; `prefix` goes before a function's name.
std::optional<Path> libraryMember(const clang::RecordDecl &library, llvm::StringRef member,
                                  const Path &object, const std::string &prefix);

} // namespace scevd
