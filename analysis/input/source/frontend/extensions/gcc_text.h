#pragma once

// Text that GCC and Clang both accept, and read in different ways. Clang's reading is all that the
// analysis gets, so each is noted as a Sighting. Only for a project that GCC builds.

#include "analysis/input/source/frontend/extensions/extensions.h"

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace scevd {

/// Watches pragmas, and the conditions that follow them.
void watchGccDirectives(clang::Preprocessor &preprocessor, const Semantics &semantics);

/// To be given each token on its way to the parser.
class GccTokens {
public:
  void see(const clang::Token &token, clang::Preprocessor &preprocessor);

private:
  /// Of parentheses, counted from an `__attribute__`. It is -1 outside one.
  int attributeDepth_ = -1;
  /// How much of `gnu::` the last tokens were.
  int scopeSeen_ = 0;
  bool followsSizeof_ = false;
};

} // namespace scevd
