#include "analysis/input/source/frontend/command/invocation.h"

#include "analysis/input/source/frontend/command/adaptation.h"
#include "analysis/input/source/frontend/command/resources.h"
#include "analysis/input/source/frontend/command/toolchain.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace scevd {
namespace {

namespace path = llvm::sys::path;

bool isCxxStandard(llvm::StringRef standard) { return standard.contains("++"); }

/// Null if the driver or the target rejects the arguments, and then `error` says why.
std::unique_ptr<clang::CompilerInvocation> runDriver(const Arguments &arguments, Files &files,
                                                     std::string &error) {
  const std::string resources = "-resource-dir=" + clangResources();
  std::vector<const char *> words{arguments[0].c_str(), "--no-default-config", resources.c_str()};
  for (const std::string &word : llvm::drop_begin(arguments))
    words.push_back(word.c_str());
  clang::TextDiagnosticBuffer messages;
  clang::DiagnosticOptions diagnosticOptions;
  auto diagnostics = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), diagnosticOptions, &messages, false);
  auto options = clang::createInvocation(words, {.Diags = diagnostics, .VFS = &files});
  if (options && !diagnostics->hasErrorOccurred()) {
    clang::TargetOptions targetOptions = options->getTargetOpts();
    llvm::IntrusiveRefCntPtr target(
        clang::TargetInfo::CreateTargetInfo(*diagnostics, targetOptions));
    if (target && !diagnostics->hasErrorOccurred())
      return options;
  }
  error = messages.err_begin() == messages.err_end() ? "they describe no single compile"
                                                     : messages.err_begin()->second;
  return nullptr;
}

/// Whether the error is about this flag, and it is one that GCC may well know better.
bool isExcusedBy(llvm::StringRef flag, llvm::StringRef error) {
  if (!flag.starts_with("-m") && !flag.starts_with("-f"))
    return false;
  if (isIndispensable(flag))
    return false;
  auto [name, value] = flag.split('=');
  return error.contains(("'" + name + "'").str()) || error.contains((name + "=").str()) ||
         (!value.empty() && error.contains(("'" + value + "'").str()));
}

void adaptToAnalysis(clang::CompilerInvocation &options) {
  options.getFrontendOpts().DisableFree = false;
  options.getCodeGenOpts().Argv0 = "clang"; // It pointed into the arguments, which are freed.
  options.getPreprocessorOpts().DisablePragmaDebugCrash = true;
  // A guessed name could give a wrong bound.
  options.getLangOpts().SpellChecking = false;
  clang::DiagnosticOptions &diagnostics = options.getDiagnosticOpts();
  diagnostics.ErrorLimit = 0;
  diagnostics.ShowCarets = false; // Or Clang prints how many errors there were.
  diagnostics.IgnoreWarnings = true;
  // Unlike -w, this reaches the warnings that are errors by default.
  diagnostics.Warnings = {"no-everything"};
}

/// Clang gets the file's absolute path. This has `__FILE__` read as it does in the build, which may
/// name the file otherwise. A header that is found beside the file follows suit.
void spellFileAsBuilt(const ProjectCommand &command, Family family,
                      clang::CompilerInvocation &options) {
  const auto spelt = llvm::find_if(command.flags, [&](const std::string &word) {
    return absolutePath(command.directory, word) == command.file;
  });
  if (spelt == command.flags.end() || *spelt == command.file)
    return;
  clang::LangOptions &language = options.getLangOpts();
  const auto mapped = [&](llvm::StringRef name) {
    llvm::SmallString<128> text(name);
    language.remapPathPrefix(text);
    return text.str().str();
  };
  const std::string folder = path::parent_path(command.file).str() + "/";
  const llvm::StringRef speltFolder =
      llvm::StringRef(*spelt).drop_back(path::filename(*spelt).size());
  const std::string ofFile = mapped(*spelt);
  const std::string ofFolder =
      mapped(speltFolder.empty() && family == Family::Clang ? "./" : speltFolder);
  language.MacroPrefixMap[command.file] = ofFile;
  if (llvm::none_of(options.getHeaderSearchOpts().UserEntries, [&](const auto &searched) {
        return (searched.Path + "/").starts_with(folder);
      }))
    language.MacroPrefixMap[folder] = ofFolder;
}

Arguments languageFlags(const ProjectCommand &command, Flags &flags, bool isCxx) {
  if (!flags.standard.empty() && isCxxStandard(flags.standard) != isCxx)
    flags.dropped.push_back("-std=" + std::exchange(flags.standard, ""));
  if (isClCommand(command))
    return {isCxx ? "/TP" : "/TC"};
  if (flags.standard.empty() && isCxx && command.compiler.empty() &&
      !llvm::is_contained(flags.kept, "-ansi"))
    flags.standard = "gnu++20";
  Arguments result{"-x",
                   std::string(isCxx ? "c++" : "c") + (isHeader(command.file) ? "-header" : "")};
  if (!flags.standard.empty())
    result.push_back("-std=" + flags.standard);
  return result;
}

} // namespace

std::optional<Dialect> languageOf(const ProjectCommand &command, const Flags &flags) {
  llvm::StringRef named = flags.language;
  named.consume_back("-header");
  if (named == "c" || named == "cpp-output")
    return Dialect::C;
  if (named == "c++" || named == "c++-cpp-output")
    return Dialect::Cxx;
  if (!named.empty())
    throw BadCommand{Code::BadFlags, "-x " + flags.language + " is neither C nor C++"};
  llvm::StringRef extension = path::extension(command.file);
  if (isCxxCompiler(command.compiler) || !llvm::is_contained({".c", ".i", ".h"}, extension))
    return Dialect::Cxx;
  if (extension != ".h")
    return Dialect::C;
  if (flags.standard.empty())
    return std::nullopt;
  return isCxxStandard(flags.standard) ? Dialect::Cxx : Dialect::C;
}

std::string identityOf(const Invocation &invocation) {
  const CompileCommand &command = invocation.command;
  const Semantics &semantics = invocation.semantics;
  Arguments words{command.directory, std::to_string(static_cast<int>(semantics.family)),
                  semantics.isCompiledAsSource ? "source" : "",
                  !semantics.gcc ? "" : (semantics.gcc->isGuessed ? "guessed" : "gcc")};
  // The last has what the driver found out: the system's folders, and what `native` stands for.
  for (const Arguments &part :
       {command.arguments, command.dropped, invocation.options->getCC1CommandLine()}) {
    llvm::append_range(words, part);
    words.emplace_back("\n");
  }
  return llvm::join(words, llvm::StringRef("\0", 1));
}

Invocation makeInvocation(const ProjectCommand &command, Flags flags, Dialect language,
                          const std::vector<std::string> &allowedCompilers, Files &files) {
  files.enter(command.directory);
  bool isCxx = language == Dialect::Cxx;
  Toolchain toolchain = findToolchain(command, flags, isCxx, allowedCompilers, files);
  Arguments dialect = languageFlags(command, flags, isCxx);
  Semantics semantics = readSemantics(flags.all, toolchain.family);
  semantics.gcc = toolchain.gcc;
  semantics.isCompiledAsSource =
      (flags.language == "c" || flags.language == "c++") && !command.origin.ends_with(".txt");
  Arguments followed;
  const auto isFollowed = [&](const std::string &flag) { return semantics.follows(flag); };
  llvm::copy_if(flags.dropped, std::back_inserter(followed), isFollowed);
  std::erase_if(flags.dropped, isFollowed);
  for (;;) {
    Arguments arguments{toolchain.driver};
    for (const Arguments *part : {&toolchain.before, &dialect, &flags.kept, &toolchain.after})
      llvm::append_range(arguments, *part);
    arguments.insert(arguments.end(), {"--", command.file});

    std::string error;
    if (auto options = runDriver(arguments, files, error)) {
      adaptToAnalysis(*options);
      spellFileAsBuilt(command, semantics.family, *options);
      applySemantics(semantics, *options, toolchain.driver, files);
      arguments[0] = "clang";
      arguments.erase(arguments.end() - 2);
      arguments.insert(arguments.end() - 1, followed.begin(), followed.end());
      return {{command.file, command.directory, arguments, command.origin, flags.dropped},
              std::move(options),
              std::move(semantics),
              toolchain.unknownCompiler};
    }
    auto culprit = llvm::find_if(flags.kept, [&](auto &flag) { return isExcusedBy(flag, error); });
    if (culprit == flags.kept.end())
      throw BadCommand{Code::BadFlags, "Clang rejects the flags: " + error};
    flags.dropped.push_back(*culprit);
    // A processor that Clang does not know may well fuse.
    if (!semantics.limitsFusing &&
        (culprit->starts_with("-march=") || culprit->starts_with("-mcpu=")))
      semantics.fusing = *culprit;
    bool isForwarded = culprit != flags.kept.begin() && culprit[-1] == "-Xclang";
    flags.kept.erase(culprit - isForwarded, culprit + 1);
  }
}

} // namespace scevd
