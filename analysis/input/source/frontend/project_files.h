#pragma once

#include <clang/Basic/SourceLocation.h>

#include <map>
#include <memory>
#include <set>
#include <string>

namespace clang {
class CompilerInstance;
class PPCallbacks;
} // namespace clang

namespace scevd {

/// The project's files that a compile includes, by their paths without symbolic links. A file is
/// the project's if `-I`, `-iquote` or `-include` finds it, or it lies beside one that includes it.
struct ProjectFiles {
  std::map<clang::FileID, std::string> entered;
  /// Those, and the ones named where a condition leaves the `#include` out, each with its absolute
  /// path as it was first found.
  std::map<std::string, std::string> foundAs;
  /// Where the latter were looked for.
  std::set<std::string> sought;
};

/// Callbacks that fill `files`. The compiler has its preprocessor.
std::unique_ptr<clang::PPCallbacks> watchProjectFiles(clang::CompilerInstance &compiler,
                                                      ProjectFiles &files);

} // namespace scevd
