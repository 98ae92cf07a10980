#pragma once

// Has the parser read text that is not in the file. An expression in a comment then means what it
// would mean at that place, with its macros, and in each instance of a template.

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <string>
#include <vector>

namespace clang {
class Diagnostic;
class Preprocessor;
class SourceManager;
class Token;
} // namespace clang

namespace scevd {

/// Names a token from one parse of a text to the next.
struct Anchor {
  Anchor(clang::SourceLocation token, const clang::SourceManager &sources);

  /// Of the outermost macro's use, and of the token's own spelling.
  std::pair<unsigned, std::string> expansion;
  std::pair<unsigned, std::string> spelling;

  auto operator<=>(const Anchor &) const = default;
};

struct Injection {
  Anchor anchor;
  /// Else it goes before the anchor, and must start with a keyword.
  bool follows = false;
  std::string text;
  /// The compiler's first complaint about it. One that has any is left out.
  std::string error;
};

class Injector {
public:
  Injector(clang::Preprocessor &preprocessor, std::vector<Injection> &injections);

  /// For each token on its way to the parser. It may become the first of an injection.
  void see(clang::Token &token);
  /// Gives the error to the injection that it lies in, if any.
  void note(const clang::Diagnostic &error);

private:
  void append(std::size_t injection, clang::SourceLocation place,
              std::vector<clang::Token> &tokens);

  clang::Preprocessor &preprocessor_;
  std::vector<Injection> &injections_;
  llvm::DenseSet<unsigned> offsets_;
  llvm::DenseMap<clang::FileID, std::size_t> byFile_;
  /// The parser may look at them until it is done.
  std::vector<std::vector<clang::Token>> streams_;
};

} // namespace scevd
