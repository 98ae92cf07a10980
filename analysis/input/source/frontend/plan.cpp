#include "analysis/input/source/frontend/plan.h"

#include "analysis/input/source/frontend/compiler.h"
#include "analysis/input/source/frontend/includer.h"

#include <clang/Frontend/FrontendActions.h>
#include <llvm/Support/Regex.h>

namespace scevd {
namespace {

unsigned countErrors(const Invocation &invocation, Files &files) {
  clang::DiagnosticConsumer errors;
  clang::SyntaxOnlyAction action;
  makeCompiler(invocation, files, errors)->ExecuteAction(action);
  return errors.getNumErrors();
}

/// A `.h` is C, unless it is better C++.
Dialect guessLanguage(const std::string &text, llvm::function_ref<unsigned(Dialect)> errorsAs) {
  unsigned errorsAsC = errorsAs(Dialect::C);
  if (errorsAsC == 0)
    return Dialect::C;
  // Spares the slow trial.
  llvm::Regex plainlyCxx(R"(std::|^(template *<|namespace )|^#include <[a-z_]+>)",
                         llvm::Regex::Newline);
  return plainlyCxx.match(text) || errorsAs(Dialect::Cxx) < errorsAsC ? Dialect::Cxx : Dialect::C;
}

/// An empty part of a path stands for the working folder.
Flags withIncludePaths(Flags flags, const SourceRequest &request, Dialect language) {
  const char *own = language == Dialect::Cxx ? "CPLUS_INCLUDE_PATH" : "C_INCLUDE_PATH";
  for (const auto &[name, folders] : request.includePaths)
    if (!folders.empty() && (name == "CPATH" || name == own))
      for (const llvm::StringRef folder : llvm::split(folders, ':'))
        flags.kept.insert(flags.kept.end(),
                          {name == own ? "-isystem" : "-I", folder.empty() ? "." : folder.str()});
  return flags;
}

} // namespace

std::optional<Plan> makePlan(const SourceRequest &request, Files &files, Dependencies &dependencies,
                             CompiledSource &result) {
  CompileCommand &attempt = result.command;
  attempt.file = request.path;
  Database database(request, files, dependencies);
  std::optional<Includer> includer;
  result.entries = database.entriesFor(request.path);
  if (isHeader(request.path) && result.entries == 0)
    includer = findIncluder(request, database, files, dependencies);
  if (request.includer && !includer)
    return std::nullopt;

  ProjectCommand command =
      database.commandFor(includer ? includer->file : request.path, request.entry);
  attempt = {command.file, command.directory, command.flags, command.origin};
  Flags flags = sortFlags(command, files, dependencies);
  auto invocationAs = [&](Dialect language) {
    return makeInvocation(command, withIncludePaths(flags, request, language), language,
                          request.allowedCompilers, files);
  };
  std::optional<Dialect> language = languageOf(command, flags);
  if (!language)
    language = guessLanguage(request.texts.at(request.path),
                             [&](Dialect as) { return countErrors(invocationAs(as), files); });
  return Plan{invocationAs(*language), includer ? includer->offset : std::string::npos};
}

} // namespace scevd
