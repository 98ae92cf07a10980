#pragma once

// What Clang's parser does not do for the project's flags is done beside its preprocessor.

#include "analysis/input/source/frontend/command/semantics.h"

#include <clang/Basic/SourceLocation.h>

#include <functional>
#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class Preprocessor;
class Token;
} // namespace clang

namespace scevd {

/// Something in the text that bears on the whole file. Each is kept as a macro, so that a preamble
/// remembers it.
enum class Sighting : std::uint8_t {
  ThreadPrivate,
  /// `declare variant`, which may send a call to another function.
  Variant,
  /// A directive may make calls that the generated code lacks.
  HiddenCalls,
  /// A directive in the syntax of attributes.
  OpenMpAttribute,
  /// `#pragma GCC optimize`, `#pragma GCC target` or the attribute `optimize`, about floats.
  FloatPragma,
  ForeignLiteral,
  WideLiteral,
  /// `#pragma clang __debug captured`, which moves a block into a function of its own.
  Outlining,
  /// The project's own text asks which compiler reads it, or for GCC's version.
  CompilerMacro,
  CompilerVersion,
  /// The checkout's path is in a literal, other than an assertion's.
  CheckoutPath,
  // The rest are read otherwise by GCC; see gcc_text.h and gcc_types.h.
  ByteOrder,
  CopyAttribute,
  AlignedEnum,
  PaddedAtomic,
  PackedByMacro,
  PackedBits,
  PackedAlignment,
  UnusualType,
  LayoutPragma,
  ClangVector,
  /// `sizeof __PRETTY_FUNCTION__`.
  SignatureSize,
  TargetPragma,
  /// A condition tests for a feature of the processor, after a TargetPragma.
  TargetMacro,
  ConceptsMacro,
};

void noteSighting(clang::Preprocessor &preprocessor, Sighting sighting, clang::SourceLocation at);
bool wasSighted(clang::Preprocessor &preprocessor, Sighting sighting);
/// As `file:line`. It was sighted.
std::string placeOf(clang::Preprocessor &preprocessor, Sighting sighting);

/// The compiler has its preprocessor, and is about to parse. `semantics` must outlive it.
/// `then` sees each token afterwards, and may replace it.
void installExtensions(clang::CompilerInstance &compiler, const Semantics &semantics,
                       std::function<void(clang::Token &)> then);

/// To come before the consumer that generates code.
std::unique_ptr<clang::ASTConsumer> makeExtensionConsumer(clang::CompilerInstance &compiler,
                                                          const Semantics &semantics);

} // namespace scevd
