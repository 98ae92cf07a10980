#include "analysis/input/source/frontend/plan.h"

#include "analysis/input/source/frontend/compiler.h"
#include "analysis/input/source/frontend/includer.h"

#include <clang/Frontend/FrontendActions.h>
#include <llvm/Support/Path.h>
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

/// Gives Clang the flags that steer only the optimiser, and a level if there is none. No transform
/// makes a cost test at -O0.
std::vector<std::string> addOptimiserFlags(Flags &flags, const ProjectCommand &command,
                                           bool wantsCosts) {
  static const llvm::Regex steering(
      "^-f(no-)?(unroll-loops|(tree-)?(slp-)?vectorize|inline(-(hint-)?functions)?|trapping-math|"
      "fp-contract=[a-z-]+|veclib=[A-Za-z_]+|openmp-simd|jump-tables|loop-interchange)$");
  for (const std::string &flag : std::exchange(flags.dropped, {}))
    (steering.match(flag) && !isClCommand(command) ? flags.kept : flags.dropped).push_back(flag);
  if (llvm::is_contained(flags.dropped, "-fopenmp"))
    flags.kept.emplace_back("-fopenmp-simd");
  std::vector<std::string> notes;
  const auto level = llvm::find_if(llvm::reverse(flags.all), [](llvm::StringRef flag) {
    return flag.starts_with("-O") || flag.starts_with("/O");
  });
  const bool hasNone = level == flags.all.rend();
  const bool isOff = !hasNone && (*level == "-O0" || level->ends_with("Od"));
  if (hasNone || (isOff && wantsCosts)) {
    flags.kept.emplace_back("-O2");
    notes.emplace_back(hasNone ? "The flags give no -O level, so -O2 was used."
                               : "The flags turn the optimiser off, so -O2 was used.");
  } else if (isOff) {
    notes.emplace_back("The flags turn the optimiser off.");
  }
  if (const llvm::StringRef name = llvm::sys::path::filename(command.compiler);
      !name.empty() && !name.contains("clang"))
    notes.push_back("This is what Clang does. The project builds with " + name.str() +
                    ", which may do otherwise.");
  if (llvm::any_of(flags.dropped, [](llvm::StringRef flag) {
        return flag.starts_with("-flto") || flag.starts_with("-fprofile");
      }))
    notes.emplace_back("Link-time optimisation and profiles were left out.");
  return notes;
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
  std::vector<std::string> notes;
  if (request.optimiser)
    notes = addOptimiserFlags(flags, command, !request.optimiser->costed.empty());
  auto invocationAs = [&](Dialect language) {
    return makeInvocation(command, withIncludePaths(flags, request, language), language,
                          request.allowedCompilers, files);
  };
  std::optional<Dialect> language = languageOf(command, flags);
  if (!language)
    language = guessLanguage(request.texts.at(request.path),
                             [&](Dialect as) { return countErrors(invocationAs(as), files); });
  return Plan{invocationAs(*language), includer ? includer->offset : std::string::npos,
              std::move(notes)};
}

} // namespace scevd
