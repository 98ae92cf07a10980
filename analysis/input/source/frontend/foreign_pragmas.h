#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace scevd {

/// Another tool's bound on a loop.
struct ForeignBound {
  clang::SourceLocation place;
  /// With its macros expanded.
  std::string expression;
  /// `#pragma HLS loop_tripcount` stands in its loop, and `#pragma loopbound` before it.
  bool isInside = false;
};

/// `bounds` must outlive the preprocessor's work.
void watchForeignPragmas(clang::Preprocessor &preprocessor, std::vector<ForeignBound> &bounds);

} // namespace scevd
