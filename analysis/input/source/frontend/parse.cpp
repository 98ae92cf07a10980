#include "analysis/input/source/frontend/parse.h"

#include "analysis/input/source/frontend/confined_disk.h"
#include "analysis/input/source/frontend/errors.h"
#include "analysis/input/source/frontend/extensions/extensions.h"
#include "analysis/input/source/frontend/preamble.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/FrontendAction.h>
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

std::optional<Problem>
compile(const SourceRequest &request, const Plan &plan, Files &files, Dependencies &dependencies,
        bool &lacksBrace,
        llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(const Parse &)> consume) {
  clang::DiagnosticConsumer unused;
  auto compiler = makeCompilerWithPreamble(plan, request.path, files, unused, dependencies);
  Parse parse{*compiler, plan.invocation.semantics};
  ErrorLog errors(request, parse.errors);
  compiler->getDiagnostics().setClient(&errors, false);

  Inclusions inclusions{parse.subjects};
  auto makeConsumer = [&] {
    compiler->getPreprocessor().addPPCallbacks(
        watchInclusions(*compiler, request.path, inclusions));
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    installExtensions(*compiler, parse.semantics);
    consumers.push_back(makeExtensionConsumer(*compiler, parse.semantics));
    consumers.push_back(consume(parse));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  };
  ParseAction action(makeConsumer);
  compiler->ExecuteAction(action);
  compiler->getDiagnostics().setClient(&unused, false);
  dependencies.merge(inclusions.headers);
  lacksBrace = errors.lacksBrace();
  return errors.problem();
}

} // namespace

bool parse(const SourceRequest &request, CompiledSource &result,
           llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(const Parse &)> consume) {
  auto files = llvm::makeIntrusiveRefCnt<Files>(request.texts,
                                                request.readable ? confinedDisk(*request.readable)
                                                                 : llvm::vfs::getRealFileSystem());
  Dependencies dependencies;
  std::optional<Plan> plan;
  bool lacksBrace = false;
  try {
    plan = makePlan(request, *files, dependencies, result.command);
  } catch (const BadCommand &bad) {
    result.problems.push_back({.code = bad.code, .text = bad.text, .range = Range()});
  }
  if (plan) {
    result.command = plan->invocation.command;
    dependencies.insert(result.command.file);
    if (auto problem = compile(request, *plan, *files, dependencies, lacksBrace, consume))
      result.problems.insert(result.problems.begin(), *problem);
  }
  dependencies.erase(request.path);
  result.dependencies.assign(dependencies.begin(), dependencies.end());
  return lacksBrace;
}

} // namespace scevd
