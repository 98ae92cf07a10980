#pragma once

#include "analysis/input/source/frontend/command/flags.h"
#include "analysis/input/source/frontend/command/semantics.h"
#include "analysis/source.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace scevd {

enum class Dialect { C, Cxx };

/// Nothing for a `.h` whose command does not tell. Throws BadCommand for other languages.
std::optional<Dialect> languageOf(const ProjectCommand &command, const Flags &flags);

/// A command that is safe to run.
struct Invocation {
  CompileCommand command;
  std::shared_ptr<const clang::CompilerInvocation> options;
  Semantics semantics;
  /// Says why the target may not be the build's. Empty if there is no doubt.
  std::string unknownCompiler;
};

/// Equal for invocations that compile alike.
std::string identityOf(const Invocation &invocation);

/// Also moves `files` to the command's folder. Throws BadCommand.
Invocation makeInvocation(const ProjectCommand &command, Flags flags, Dialect language,
                          const std::vector<std::string> &allowedCompilers, Files &files);

} // namespace scevd
