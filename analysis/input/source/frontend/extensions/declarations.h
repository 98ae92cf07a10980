#pragma once

// Changes to declarations while the parser is still at work, before any expression uses them.

namespace clang {
class CompilerInstance;
class Decl;
class IdentifierInfo;
class TagDecl;
} // namespace clang

namespace scevd {

/// Makes unsigned each bit-field that is not written `signed`, as `-funsigned-bitfields` does.
void unsignBitFields(clang::TagDecl &record);

/// The same for the record that is being parsed, if any. Its methods are parsed before it ends.
void unsignOpenRecord(clang::CompilerInstance &compiler);

/// Lets C take the address of the local variables of this name, by dropping their `register`.
void allowAddressOf(clang::CompilerInstance &compiler, const clang::IdentifierInfo &name);

/// For `-fsingle-precision-constant`. Clang casts each constant to `float`, but drops that cast
/// where the constant becomes a `double` again.
void roundFloatConstants(clang::Decl &declaration);

} // namespace scevd
