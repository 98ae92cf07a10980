#pragma once

// How a directive of OpenMP travels from the preprocessor to the generated code.
//
// Clang's own OpenMP would move each region into a function of its own, and replace its loops by
// calls of a runtime. Instead the directive becomes plain code, which templates, lambdas and
// preambles carry like any other:
//
//     #pragma omp for private(k)       if (ANNOTATE(&k, "scevd.item private"),
//     for (…) …;                           ANNOTATE(0, "scevd.region for private")) ; else
//                                      for (…) …;
//
// ANNOTATE is `__builtin_annotation`. A marker's text has the words of the directive's name, and
// then the names of its clauses, each with its argument if that is one token: `collapse=2`.
// lowering/flags/regions.h reads them back.

#include <llvm/ADT/StringRef.h>

namespace scevd {

struct Marker {
  /// A directive with a statement.
  static constexpr llvm::StringLiteral Region = "scevd.region";
  /// One without.
  static constexpr llvm::StringLiteral Point = "scevd.point";
  /// One that cannot be followed. The rest of the text is how it begins.
  static constexpr llvm::StringLiteral Unknown = "scevd.unknown";
  /// The value on which `sections` switches; each `section` is a case.
  static constexpr llvm::StringLiteral Choice = "scevd.choice";
  /// The address of a variable that the next directive lists. The rest is the clause's name.
  static constexpr llvm::StringLiteral Item = "scevd.item";
};

} // namespace scevd
