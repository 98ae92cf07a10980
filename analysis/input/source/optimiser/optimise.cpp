// Compiles a file as Clang would, through its own pipeline of passes, and stops before machine
// code.

#include "analysis/cost/target.h"
#include "analysis/input/source/frontend/parse.h"
#include "analysis/remarks/excerpt.h"
#include "analysis/remarks/observer.h"

#include <clang/CodeGen/BackendUtil.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Passes/PassBuilder.h>

namespace scevd {
namespace {

/// Follows the generator among the consumers.
class Pipeline final : public clang::ASTConsumer {
public:
  Pipeline(const Translation &translation, const Parse &parse, clang::CodeGenerator &generator,
           Optimised &result, std::exception_ptr &failure)
      : translation_(translation), task_(translation.request.optimiser.value()), parse_(parse),
        generator_(generator), result_(result), failure_(failure) {}

  void HandleTranslationUnit(clang::ASTContext & /*context*/) override {
    const std::unique_ptr<llvm::Module> module(generator_.ReleaseModule());
    if (!module || !parse_.errors.empty())
      return;
    // An exception must not pass through Clang, which would leak all that it holds.
    try {
      if (task_.alone)
        optimiseEach(*module, *task_.alone);
      else
        result_.functions = optimise(*module);
    } catch (const BadQuestion &) {
      failure_ = std::current_exception();
    }
  }

private:
  void optimiseEach(const llvm::Module &module, const std::vector<std::string> &names) {
    Excerpts excerpts(module);
    const std::string flags = identityOf(translation_.plan.value().invocation);
    for (const std::string &name : names) {
      const llvm::Function *root = module.getFunction(name);
      if (root == nullptr || root->getSubprogram() == nullptr)
        continue;
      OptimisedFunction &own = result_.functions.emplace_back(
          OptimisedFunction{name, excerpts.keyOf(*root, flags), root->getSubprogram()->getLine()});
      if (llvm::is_contained(task_.known, own.key))
        continue;
      for (OptimisedFunction &each : optimise(*excerpts.of(*root)))
        if (each.linkageName == name)
          own.loops = std::move(each.loops);
    }
  }

  std::vector<OptimisedFunction> optimise(llvm::Module &module) {
    clang::CompilerInstance &compiler = parse_.compiler;
    Observer observer(module, [this](const llvm::DIFile &file) { return isSubject(file); }, task_);
    clang::CodeGenOptions options = compiler.getCodeGenOpts();
    options.PassBuilderCallbacks.emplace_back([&](llvm::PassBuilder &builder) {
      observer.watch(*builder.getPassInstrumentationCallbacks());
    });
    clang::emitBackendOutput(compiler, options, module.getDataLayoutStr(), &module,
                             clang::Backend_EmitNothing, compiler.getVirtualFileSystemPtr(),
                             nullptr);
    return observer.conclude(options.VectorizeLoop ? "The vectoriser did not take it up."
                                                   : "The flags do not turn the vectoriser on.");
  }

  bool isSubject(const llvm::DIFile &file) {
    const auto [known, isNew] = subjects_.try_emplace(&file);
    if (isNew) {
      const std::string path = absolutePath(file.getDirectory(), file.getFilename());
      known->second = path == translation_.request.path ||
                      translation_.files->areSame(path, translation_.request.path);
    }
    return known->second;
  }

  const Translation &translation_;
  const OptimiserTask &task_;
  const Parse &parse_;
  clang::CodeGenerator &generator_;
  Optimised &result_;
  std::exception_ptr &failure_;
  llvm::DenseMap<const llvm::DIFile *, bool> subjects_;
};

/// Undoes each `#line`, since loops are known by the places where they stand.
struct RealLines final : clang::PPCallbacks {
  explicit RealLines(clang::SourceManager &sources) : sources(sources) {}

  void FileChanged(clang::SourceLocation place, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*left*/) override {
    const clang::PresumedLoc real = sources.getPresumedLoc(place, false);
    if (reason == RenameFile && real.isValid() && sources.getFileEntryRefForID(real.getFileID()))
      sources.AddLineNote(place, real.getLine() + 1,
                          static_cast<int>(sources.getLineTableFilenameID(real.getFilename())),
                          false, false, kind);
  }

  clang::SourceManager &sources;
};

/// As `-Rpass` has them: lines and columns are tracked, and change no code.
void trackPlaces(clang::CodeGenOptions &options, const std::string &folder) {
  options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  options.DebugColumnInfo = true;
  options.DebugPrefixMap.clear();
  options.DebugCompilationDir = folder;
  options.VerifyModule = false;
  options.DiscardValueNames = false;
}

Translation::Ending optimiseInto(CompiledSource &result, Translation &translation) {
  llvm::LLVMContext context;
  std::vector<Injection> none;
  std::exception_ptr failure;
  const Translation::Ending ending = translation.parse(result, none, [&](const Parse &parse) {
    clang::CompilerInstance &compiler = parse.compiler;
    trackPlaces(compiler.getCodeGenOpts(), translation.plan.value().invocation.command.directory);
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<RealLines>(compiler.getSourceManager()));
    std::unique_ptr<clang::CodeGenerator> generator =
        clang::CreateLLVMCodeGen(compiler.getDiagnostics(), "", compiler.getVirtualFileSystemPtr(),
                                 compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                 compiler.getCodeGenOpts(), context);
    auto pipeline =
        std::make_unique<Pipeline>(translation, parse, *generator, result.optimised, failure);
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::move(generator));
    consumers.push_back(std::move(pipeline));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  });
  if (failure)
    std::rethrow_exception(failure);
  return ending;
}

} // namespace

CompiledSource optimiseSource(const SourceRequest &request) {
  registerTargets();
  Translation translation(request);
  CompiledSource result;
  if (translation.plan) {
    Semantics &semantics = translation.plan->invocation.semantics;
    semantics.openMp.clear(); // Clang itself has the `simd` directives, and ignores the others.
    semantics.openAcc.clear();
    if (const Translation::Ending ending = optimiseInto(result, translation);
        ending.errors > 0 && ending.asksForCompiler) {
      semantics.gcc.reset();
      optimiseInto(result = {}, translation);
    }
    result.optimised.notes = translation.plan->notes;
  }
  translation.complete(result);
  return result;
}

} // namespace scevd
