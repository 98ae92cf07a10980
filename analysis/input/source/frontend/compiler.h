#pragma once

#include "analysis/input/source/frontend/command/invocation.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PPCallbacks.h>

namespace scevd {

/// A compiler that goes on after any error. `files` is the request's, perhaps with a preamble.
std::unique_ptr<clang::CompilerInstance>
makeCompiler(std::shared_ptr<clang::CompilerInvocation> options,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
             clang::DiagnosticConsumer &diagnostics);

std::unique_ptr<clang::CompilerInstance> makeCompiler(const Invocation &invocation, Files &files,
                                                      clang::DiagnosticConsumer &diagnostics);

/// Whether `-I` or `-iquote` names the folder.
bool isProjectFolder(const clang::CompilerInstance &compiler, llvm::StringRef folder);

/// What the preprocessor did with files.
struct Inclusions {
  /// Each time that it entered the requested file.
  std::vector<clang::FileID> &subjects;
  /// Whether a directive named the requested file or the main one, even if a guard kept it out.
  bool namesSubjectOrMain = false;
  /// Whether the text names a file by its absolute path.
  bool hasAbsoluteName = false;
  /// The project's files that it read, and the places where it would have found one first.
  Dependencies headers;
};

/// Callbacks that fill `inclusions`. The compiler has its preprocessor.
std::unique_ptr<clang::PPCallbacks> watchInclusions(clang::CompilerInstance &compiler,
                                                    const std::string &subject,
                                                    Inclusions &inclusions);

} // namespace scevd
