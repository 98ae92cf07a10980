#include "analysis/input/source/frontend/parse.h"

#include "analysis/input/source/frontend/command/database.h"
#include "analysis/input/source/frontend/comments.h"
#include "analysis/input/source/frontend/confined_disk.h"
#include "analysis/input/source/frontend/errors.h"
#include "analysis/input/source/frontend/extensions/extensions.h"
#include "analysis/input/source/frontend/includer.h"
#include "analysis/input/source/frontend/preamble.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace scevd {
namespace {

using MakeConsumer = llvm::function_ref<std::unique_ptr<clang::ASTConsumer>()>;

class ParseAction : public clang::ASTFrontendAction {
public:
  explicit ParseAction(MakeConsumer makeConsumer) : makeConsumer_(makeConsumer) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override {
    return makeConsumer_();
  }

  MakeConsumer makeConsumer_;
};

class PreprocessAction : public clang::PreprocessOnlyAction {
public:
  explicit PreprocessAction(llvm::function_ref<void()> prepare) : prepare_(prepare) {}

private:
  bool BeginSourceFileAction(clang::CompilerInstance &compiler) override {
    prepare_();
    return PreprocessOnlyAction::BeginSourceFileAction(compiler);
  }

  llvm::function_ref<void()> prepare_;
};

llvm::IntrusiveRefCntPtr<Files> filesOf(const SourceRequest &request) {
  return llvm::makeIntrusiveRefCnt<Files>(request.texts, request.readable
                                                             ? confinedDisk(*request.readable)
                                                             : llvm::vfs::getRealFileSystem());
}

/// In the file's folder or above it; else beside the database, or in the folder above that.
std::optional<FactFile> findFactFile(const SourceRequest &request, Files &files,
                                     Dependencies &dependencies) {
  std::vector<llvm::StringRef> folders;
  for (llvm::StringRef folder = request.path;
       !(folder = llvm::sys::path::parent_path(folder)).empty();)
    folders.push_back(folder);
  if (request.database)
    folders.insert(folders.end(),
                   {*request.database, llvm::sys::path::parent_path(*request.database)});
  for (const llvm::StringRef folder : folders) {
    const std::string path = absolutePath(folder, "scevd.toml");
    dependencies.insert(path);
    if (!files.isFile(path))
      continue;
    const auto text = files.getBufferForFile(path);
    return FactFile{path, text ? (*text)->getBuffer().str() : "",
                    text ? "" : text.getError().message()};
  }
  return std::nullopt;
}

/// Looks at what the preprocessor has left, while a preamble can still be read.
class Epilogue final : public clang::ASTConsumer {
public:
  Epilogue(const Parse &parse, bool wantsComments, CompiledSource &result,
           Translation::Ending &ending)
      : parse_(parse), wantsComments_(wantsComments), result_(result), ending_(ending) {}

  void HandleTranslationUnit(clang::ASTContext & /*context*/) override {
    clang::Preprocessor &preprocessor = parse_.compiler.getPreprocessor();
    ending_.asksForCompiler = wasSighted(preprocessor, Sighting::CompilerMacro);
    ending_.namesCheckout = wasSighted(preprocessor, Sighting::CheckoutPath);
    if (const auto &gcc = parse_.semantics.gcc;
        gcc && gcc->isGuessed && wasSighted(preprocessor, Sighting::CompilerVersion))
      result_.problems.push_back(
          {.code = Code::OtherMacros,
           .text =
               placeOf(preprocessor, Sighting::CompilerVersion) +
               " reads the version of a GCC whose installation was not found; it was taken for " +
               std::to_string(gcc->major) + "." + std::to_string(gcc->minor),
           .range = Range()});
    if (!wantsComments_)
      return;
    if (!parse_.subjects.empty())
      addComments(parse_.subjects[0], "");
    for (const auto &[file, path] : parse_.included.entered)
      addComments(file, path);
  }

private:
  void addComments(clang::FileID file, const std::string &name) {
    if (auto found =
            commentsOf(file, parse_.compiler.getSourceManager(), parse_.compiler.getLangOpts());
        !found.empty())
      result_.comments[name] = std::move(found);
  }

  const Parse &parse_;
  bool wantsComments_;
  CompiledSource &result_;
  Translation::Ending &ending_;
};

} // namespace

Translation::Translation(const SourceRequest &request) : request(request), files(filesOf(request)) {
  try {
    plan = makePlan(request, *files, dependencies_, planned_);
  } catch (const BadCommand &bad) {
    planned_.problems.push_back({.code = bad.code, .text = bad.text, .range = Range()});
  }
  if (!plan)
    return;
  Invocation &invocation = plan->invocation;
  planned_.command = invocation.command;
  dependencies_.insert(invocation.command.file);
  factFile = findFactFile(request, *files, dependencies_);
  checkout = Checkout(invocation.command, *files);
  invocation.semantics.checkout = checkout.folder();
  if (!invocation.unknownCompiler.empty())
    planned_.problems.push_back(
        {.code = Code::UnknownCompiler, .text = invocation.unknownCompiler, .range = Range()});
}

Translation::Ending Translation::parse(CompiledSource &result, std::vector<Injection> &injections,
                                       Consume consume) {
  const Plan &chosen = plan.value();
  Ending ending;
  Dependencies dependencies;
  clang::DiagnosticConsumer unused;
  auto compiler = request.coverage == Coverage::File && !request.includer
                      ? makeCompilerWithPreamble(chosen, request.path, *files, unused, dependencies)
                      : makeCompiler(chosen.invocation, *files, unused);
  Parse parse{*compiler, chosen.invocation.semantics};
  ErrorLog errors(request, parse.errors);
  compiler->getDiagnostics().setClient(&errors, false);

  Inclusions inclusions{parse.subjects};
  std::optional<Injector> injector;
  const auto prepare = [&] {
    clang::Preprocessor &preprocessor = compiler->getPreprocessor();
    preprocessor.addPPCallbacks(watchInclusions(*compiler, request.path, inclusions));
    if (request.coverage != Coverage::File && chosen.subjectOffset == std::string::npos)
      preprocessor.addPPCallbacks(watchProjectFiles(*compiler, parse.included));
    if (request.foreignAnnotations)
      watchForeignPragmas(preprocessor, parse.foreignBounds);
    Injector &own = injector.emplace(preprocessor, injections);
    errors.onError = [&own](const clang::Diagnostic &error) { own.note(error); };
    installExtensions(*compiler, parse.semantics, [&own](clang::Token &token) { own.see(token); });
  };
  auto makeConsumer = [&] {
    prepare();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(makeExtensionConsumer(*compiler, parse.semantics));
    consumers.push_back(std::make_unique<Epilogue>(parse, request.isAudited, result, ending));
    consumers.push_back(consume(parse));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  };
  ParseAction parsing(makeConsumer);
  PreprocessAction preprocessing(prepare);
  compiler->ExecuteAction(request.coverage == Coverage::IncludesOnly
                              ? static_cast<clang::FrontendAction &>(preprocessing)
                              : parsing);
  compiler->getDiagnostics().setClient(&unused, false);
  dependencies.merge(inclusions.headers);
  for (const std::string &path : parse.included.sought)
    if (dependencies.insert(path).second)
      result.leftOut.push_back(path);
  std::set<std::string> included;
  for (const auto &[id, path] : parse.included.entered)
    included.insert(path);
  result.foundAs = parse.included.foundAs;
  // Behind a system header, they are not yet among the dependencies.
  dependencies.insert(included.begin(), included.end());
  result.included.assign(included.begin(), included.end());
  if (auto problem = errors.problem())
    result.problems.insert(result.problems.begin(), *problem);
  result.dependencies.assign(dependencies.begin(), dependencies.end());
  ending.errors = errors.getNumErrors();
  ending.lacksBrace = errors.lacksBrace();
  // A preamble hides its names, and a map of prefixes may keep a part of the folder's path.
  ending.namesCheckout |=
      inclusions.hasAbsoluteName || !compiler->getPreprocessorOpts().ImplicitPCHInclude.empty() ||
      llvm::any_of(chosen.invocation.command.arguments, [&](llvm::StringRef flag) {
        return flag.contains("-prefix-map=") && !flag.contains(checkout.folder());
      });
  return ending;
}

void Translation::complete(CompiledSource &result) {
  if (plan && plan->subjectOffset != std::string::npos && result.hasTemplates &&
      request.wantsModule) {
    const Database database(request, *files, dependencies_);
    result.otherIncluders = possibleIncluders(request, database, *files, dependencies_);
    std::erase(result.otherIncluders, planned_.command.file);
  }
  result.command = planned_.command;
  result.entries = planned_.entries;
  llvm::append_range(result.problems, planned_.problems);
  dependencies_.insert(result.dependencies.begin(), result.dependencies.end());
  dependencies_.erase(request.path);
  result.dependencies.assign(dependencies_.begin(), dependencies_.end());
}

std::vector<ListedFile> filesOfDatabase(const SourceRequest &request) try {
  const auto files = filesOf(request);
  Dependencies unused;
  const Database database(request, *files, unused);
  std::vector<ListedFile> listed;
  for (const std::string &path : database.sources()) {
    const Arguments flags = database.commandFor(path).flags;
    const std::string line = " " + llvm::join(flags, " ") + " ";
    static const llvm::Regex named(R"( -x ?c(\+\+)?(-header)? )");
    listed.push_back({path, named.match(line)});
  }
  return listed;
} catch (const BadCommand &bad) {
  throw BadQuestion(bad.text);
}

} // namespace scevd
