#pragma once

#include "analysis/input/source/frontend/command/flags.h"
#include "analysis/input/source/frontend/command/semantics.h"

namespace scevd {

/// What makes Clang stand in for a project's compiler.
struct Toolchain {
  /// Where a Clang would lie beside that compiler, to find the same libraries. It is never run.
  std::string driver;
  /// The target and its ABI, which the project's flags may override.
  Arguments before;
  /// The system's include folders, which come after the project's.
  Arguments after;
  Family family = Family::Gcc;
  /// Set if the compiler is a GCC.
  std::optional<GccVersion> gcc;
  /// As in Invocation.
  std::string unknownCompiler;
};

/// Whether the compiler's name makes every file C++, as `g++` does.
bool isCxxCompiler(const std::string &compiler);

/// Runs the compiler if one of the `allowed` globs matches it, and otherwise goes by its name and
/// place. May adapt `flags`. Throws BadCommand.
Toolchain findToolchain(const ProjectCommand &command, Flags &flags, bool isCxx,
                        const std::vector<std::string> &allowed, Files &files);

} // namespace scevd
