#include "analysis/input/source/frontend/parse.h"

#include "analysis/input/source/frontend/command/database.h"
#include "analysis/input/source/frontend/confined_disk.h"
#include "analysis/input/source/frontend/errors.h"
#include "analysis/input/source/frontend/extensions/extensions.h"
#include "analysis/input/source/frontend/preamble.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>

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

/// Says whether a brace is never closed.
bool compile(const SourceRequest &request, const Plan &plan, Files &files,
             Dependencies &dependencies, CompiledSource &result,
             llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(const Parse &)> consume) {
  clang::DiagnosticConsumer unused;
  auto compiler = request.coverage == Coverage::File
                      ? makeCompilerWithPreamble(plan, request.path, files, unused, dependencies)
                      : makeCompiler(plan.invocation, files, unused);
  Parse parse{*compiler, plan.invocation.semantics};
  ErrorLog errors(request, parse.errors);
  compiler->getDiagnostics().setClient(&errors, false);

  Inclusions inclusions{parse.subjects};
  const auto prepare = [&] {
    clang::Preprocessor &preprocessor = compiler->getPreprocessor();
    preprocessor.addPPCallbacks(watchInclusions(*compiler, request.path, inclusions));
    if (request.coverage != Coverage::File && plan.subjectOffset == std::string::npos)
      preprocessor.addPPCallbacks(watchProjectFiles(*compiler, parse.included));
    installExtensions(*compiler, parse.semantics);
  };
  auto makeConsumer = [&] {
    prepare();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(makeExtensionConsumer(*compiler, parse.semantics));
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
  std::set<std::string> included;
  for (const auto &[id, path] : parse.included.entered)
    included.insert(path);
  result.foundAs = parse.included.foundAs;
  // Behind a system header, they are not yet among the dependencies.
  dependencies.insert(included.begin(), included.end());
  result.included.assign(included.begin(), included.end());
  if (auto problem = errors.problem())
    result.problems.insert(result.problems.begin(), *problem);
  return errors.lacksBrace();
}

bool parseWith(Files &files, const SourceRequest &request, CompiledSource &result,
               llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(const Parse &)> consume) {
  Dependencies dependencies;
  std::optional<Plan> plan;
  bool lacksBrace = false;
  try {
    plan = makePlan(request, files, dependencies, result);
  } catch (const BadCommand &bad) {
    result.problems.push_back({.code = bad.code, .text = bad.text, .range = Range()});
  }
  if (plan) {
    result.command = plan->invocation.command;
    dependencies.insert(result.command.file);
    lacksBrace = compile(request, *plan, files, dependencies, result, consume);
  }
  dependencies.erase(request.path);
  result.dependencies.assign(dependencies.begin(), dependencies.end());
  return lacksBrace;
}

} // namespace

bool parse(const SourceRequest &request, CompiledSource &result,
           llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(const Parse &)> consume) {
  const auto files = filesOf(request);
  if (!request.wantsReadings)
    return parseWith(*files, request, result, consume);
  bool lacksBrace = false;
  const Stamps stamps =
      files->record("", [&] { lacksBrace = parseWith(*files, request, result, consume); });
  for (const llvm::StringRef path : stamps.keys())
    result.readings[path.str()] = files->contentOf(path.str());
  if (!files->areUnchanged(stamps))
    result.readings.clear();
  return lacksBrace;
}

bool areCurrent(const Readings &readings, const SourceRequest &request) {
  const auto files = filesOf(request);
  return llvm::all_of(
      readings, [&](const auto &each) { return files->contentOf(each.first) == each.second; });
}

std::vector<std::string> sourcesOfDatabase(const SourceRequest &request) try {
  const auto files = filesOf(request);
  Dependencies unused;
  return Database(request, *files, unused).sources();
} catch (const BadCommand &bad) {
  throw BadQuestion(bad.text);
}

} // namespace scevd
