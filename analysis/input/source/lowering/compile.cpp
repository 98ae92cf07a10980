// From a parsed file to the units of its functions.

#include "analysis/input/source/ast/marks.h"
#include "analysis/input/source/facts/hoisting.h"
#include "analysis/input/source/facts/marking.h"
#include "analysis/input/source/frontend/braces.h"
#include "analysis/input/source/frontend/remembering.h"
#include "analysis/input/source/lowering/call_links.h"
#include "analysis/input/source/lowering/call_sites.h"
#include "analysis/input/source/lowering/extract.h"
#include "analysis/input/source/lowering/flags/following.h"
#include "analysis/input/source/lowering/generator.h"
#include "analysis/input/source/lowering/library/library.h"
#include "analysis/input/source/lowering/lowered_function.h"
#include "analysis/input/source/lowering/whole_module.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace scevd {
namespace {

using namespace clang;
using State = SourceLoop::State;

/// With its class and its template's arguments, and without its parameters.
std::string plainName(const FunctionDecl &function) {
  const PrintingPolicy policy = function.getASTContext().getPrintingPolicy();
  std::string name;
  llvm::raw_string_ostream out(name);
  if (!isLambdaCallOperator(&function)) {
    function.getNameForDiagnostic(out, policy, /*Qualified=*/true);
    return name;
  }
  if (const auto *around = dyn_cast<FunctionDecl>(function.getParent()->getParent()))
    out << plainName(*around) << "::";
  out << "lambda";
  if (const TemplateArgumentList *arguments = function.getTemplateSpecializationArgs())
    printTemplateArgumentList(out, arguments->asArray(), policy);
  return name;
}

/// Whether the file is one that others include. A header is not if it is compiled to an object
/// that exports a function, as the library of a single header may be: a second copy would not link.
bool isIncluded(llvm::StringRef path, const Parse &parse, const llvm::Module &module) {
  const bool isObject =
      parse.semantics.isCompiledAsSource &&
      llvm::is_contained(parse.subjects, parse.compiler.getSourceManager().getMainFileID()) &&
      llvm::any_of(module, [](const llvm::Function &each) {
        return !each.isDeclaration() && each.hasExternalLinkage() &&
               !each.hasFnAttribute(llvm::Attribute::InlineHint) && !each.hasComdat();
      });
  return !isObject && !llvm::is_contained({".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".i", ".ii"},
                                          llvm::sys::path::extension(path).lower());
}

/// Holds the declarations back until the whole file is parsed, since loops must be marked, and
/// errors known, before any code is generated.
class Lowering final : public ASTConsumer {
public:
  Lowering(const Translation &translation, const Parse &parse, FactBook &book,
           CompiledSource &result, const ModuleSink &sink)
      : request_(translation.request), factFile_(translation.factFile), parse_(parse), book_(book),
        result_(result), sink_(sink) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) {
      if (!generator_) {
        topLevel_.push_back(declaration);
        continue;
      }
      // Generating code reads further declarations from the preamble.
      if (damage_->any())
        damage_->dropBodies(*declaration);
      generator_->add(*declaration);
    }
    return true;
  }
  void CompleteTentativeDefinition(VarDecl *variable) override { tentative_.push_back(variable); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    HandleTopLevelDecl(DeclGroupRef(variable));
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    inClass_.push_back(function);
  }
  void HandleVTable(CXXRecordDecl *record) override { withTable_.push_back(record); }

  void HandleTranslationUnit(ASTContext &context) override {
    const std::vector<Decl *> declarations = topLevel_;
    damage_.emplace(parse_, declarations);
    std::vector<const FunctionDecl *> defined;
    std::vector<Survey> subjects = findSubjects(parse_, declarations, defined, request_.wantsWork);
    if (!book_.isGathered) {
      gatherFacts(book_, parse_, factFile_, subjects, defined);
      book_.needsParse = !book_.injections.empty();
    } else {
      book_.needsParse = book_.faults() > faultsBefore_;
      for (const FunctionDecl *function : defined)
        hoistFacts(book_, *function);
      defined.clear();
      subjects = findSubjects(parse_, declarations, defined, request_.wantsWork);
    }
    if (book_.needsParse)
      return;
    book_.attachTo(subjects);
    defined_.insert_range(defined);
    ASTNameGenerator mangler(context);
    for (const FunctionDecl *function : defined) {
      const std::string name = plainName(*function);
      const bool hasCode = !function->isDependentContext() && !damage_->any();
      result_.defined.push_back({name, hasCode ? mangler.getName(function) : name});
    }
    result_.hasTemplates = llvm::any_of(
        subjects, [](const Survey &each) { return each.function->isDependentContext(); });
    std::vector<Survey> sound = sortOut(subjects);
    if (!subjects.empty() || writesModule() || request_.isAudited)
      generate(sound);
    std::ranges::sort(result_.functions, {}, [](const SourceFunction &function) {
      return std::tie(function.range.start, function.unit.function);
    });
  }

private:
  [[nodiscard]] bool writesModule() const { return request_.wantsModule && !damage_->any(); }

  /// Lists the loops that will have no code, and gives the functions that will.
  std::vector<Survey> sortOut(const std::vector<Survey> &subjects) {
    const auto rank = [&](const Survey &survey) {
      if (survey.function->isDependentContext() || survey.function->isImmediateFunction() ||
          survey.kind == Survey::Kind::Fragment)
        return State::NotInstantiated;
      return damage_->touches(*survey.function) ? State::Broken : State::Natural;
    };
    std::vector<Survey> sound;
    llvm::DenseSet<clang::SourceLocation> listed;
    const auto isNew = [&](const WrittenLoop &loop) {
      return listed.insert(loop.head.getBegin()).second;
    };
    for (const State state : {State::Natural, State::Broken, State::NotInstantiated})
      for (const Survey &survey : subjects) {
        if (rank(survey) != state)
          continue;
        if (state == State::Natural)
          llvm::for_each(sound.emplace_back(survey).loops, isNew);
        else
          addWithoutCode(survey, damage_->touches(*survey.function) ? State::Broken : state, isNew);
      }
    return sound;
  }

  /// What nothing calls by name, but may run all the same. Only the wider scopes need it.
  void addUnnamedEntries() {
    for (FunctionDecl *function : inClass_)
      if (!function->isTemplated() && function->getASTContext().DeclMustBeEmitted(function))
        generator_->add(*function);
    for (CXXRecordDecl *record : withTable_)
      generator_->addTableOf(*record);
  }

  /// Gives the module, and in it each survey's function, if it has code.
  std::unique_ptr<llvm::Module> makeModule(std::vector<Survey> &surveys,
                                           std::vector<llvm::Function *> &functions) {
    for (std::size_t next = 0; damage_->any() && next < topLevel_.size(); ++next)
      damage_->dropBodies(*topLevel_[next]);
    markLoops(surveys);
    for (const Survey &survey : surveys)
      if (survey.hasHandler)
        Generator::letCalleesThrow(survey);
    generator_.emplace(parse_.compiler, context_, *damage_);
    for (Decl *declaration : topLevel_)
      generator_->add(*declaration);
    for (VarDecl *variable : tentative_)
      if (!damage_->touches(*variable))
        generator_->consumer().CompleteTentativeDefinition(variable);
    if (writesModule())
      addUnnamedEntries();
    const auto names = llvm::map_to_vector(surveys, [&](const Survey &survey) {
      const FunctionDecl *made =
          survey.kind == Survey::Kind::Block ? survey.around : survey.function;
      // A header has many small functions that this file never calls.
      const bool isNeeded = survey.mayLoop() ||
                            !parse_.included.entered.contains(SourceText(*survey.function).file());
      return made != nullptr ? generator_->demand(*made, isNeeded || !request_.wantsWork) : "";
    });
    std::unique_ptr<llvm::Module> module = generator_->takeModule();
    generator_.reset();
    for (const auto [survey, name] : llvm::zip(surveys, names))
      functions.push_back(survey.kind == Survey::Kind::Block ? markedFunction(*module, survey)
                                                             : module->getFunction(name));
    return module;
  }

  /// Inlining changes a callee, and takes its lines. One that may be inlined is lowered as a copy.
  static std::vector<llvm::Function *>
  copiesOfInlinable(const std::vector<llvm::Function *> &functions, const FlagLimits &limits) {
    std::vector<llvm::Function *> copies;
    for (llvm::Function *function : functions) {
      const bool mayBeInlined =
          function != nullptr && !function->isDeclaration() && !limits.apart.contains(function);
      llvm::ValueToValueMapTy unused;
      copies.push_back(mayBeInlined ? llvm::CloneFunction(function, unused) : nullptr);
    }
    return copies;
  }

  void generate(std::vector<Survey> &surveys) {
    const std::size_t errorsBefore = parse_.errors.size();
    std::vector<llvm::Function *> functions;
    const std::unique_ptr<llvm::Module> module = makeModule(surveys, functions);
    const auto all = [](const WrittenLoop &) { return true; };
    // What Clang left out may have been inlined anywhere.
    if (parse_.errors.size() > errorsBefore) {
      for (const Survey &survey : surveys)
        addWithoutCode(survey, State::Broken, all);
      return;
    }

    markFacts(book_, *module, request_.foreignAnnotations);
    if (request_.isAudited)
      result_.calling = callingFunctionsOf(*module, defined_, parse_);
    const bool isHeader = isIncluded(request_.path, parse_, *module);
    FlagLimits limits = followFlags(*module, parse_);
    for (const auto [survey, function] : llvm::zip(surveys, functions))
      if (survey.mayLoop())
        limits.apart.insert(function);
    const PointingIterators pointing =
        parse_.compiler.getLangOpts().CPlusPlus
            ? modelLibrary(*module, surveys, !parse_.compiler.getCodeGenOpts().RelaxedAliasing,
                           request_.wantsWork)
            : PointingIterators();
    if (request_.wantsWork)
      prepareForWork(*module, surveys, functions, limits.apart);
    ModuleWriter writer(*module);
    const std::vector<llvm::Function *> copies = copiesOfInlinable(functions, limits);
    Preparation preparation(*module, std::move(limits.apart));
    const auto globals = globalsOf(*module);
    std::vector<std::tuple<const Survey *, llvm::Function *, LoweredFunction>> lowered;
    Preprocessor &preprocessor = parse_.compiler.getPreprocessor();
    for (const auto [survey, function, copy] : llvm::zip(surveys, functions, copies)) {
      if (function == nullptr || function->isDeclaration()) {
        addWithoutCode(survey, State::NotInstantiated, all);
        continue;
      }
      if (const auto cause = limits.unsupported.find(function); cause != limits.unsupported.end()) {
        addWithoutCode(survey, State::Unsupported, all, cause->second, function);
        continue;
      }
      const SourceText text(*survey.function);
      LoweredFunction made = lower(survey, text, copy != nullptr ? *copy : *function, preparation,
                                   preprocessor, globals, pointing, request_.wantsWork);
      made.notes.displayName = plainName(*survey.function);
      if (copy == nullptr) {
        lowered.emplace_back(&survey, function, std::move(made));
        continue;
      }
      add(survey, text, made.notes, unitOf(*function, *copy), linksOf(*function, *copy));
      copy->eraseFromParent();
    }
    if (writesModule() && limits.isComplete)
      sink_(writer.write(isHeader), !lowered.empty());
    for (auto &[survey, function, made] : lowered) {
      const SourceText text(*survey->function);
      const SourceNotes notes = request_.wantsWork
                                    ? std::move(made.notes)
                                    : withRemedies(std::move(made), *survey, text, preprocessor);
      add(*survey, text, notes, unitOf(*function, *function),
          request_.wantsWork ? linksOf(*function, *function) : CallLinks());
    }
    if (request_.wantsWork)
      addBareCallees(result_.functions, *module, preparation, limits);
  }

  void addWithoutCode(const Survey &survey, State state,
                      llvm::function_ref<bool(const WrittenLoop &)> wanted,
                      const std::string &unsupported = "", const llvm::Function *code = nullptr) {
    const SourceText text(*survey.function);
    const std::string name = plainName(*survey.function);
    SourceNotes notes{.displayName = name, .loops = listLoops(survey, text, state, wanted)};
    for (SourceLoop &loop : notes.loops)
      loop.unsupported = unsupported;
    if (request_.wantsWork &&
        code != nullptr) // Its callers must find it, lest they take it for unseen.
      add(survey, text, notes, {.function = code->getName().str()},
          {.linkage = linksOf(*code, *code).linkage});
    else if (!request_.wantsWork || state != State::NotInstantiated)
      add(survey, text, notes, {.function = name}, {});
  }

  void add(const Survey &survey, const SourceText &text, const SourceNotes &notes, IrUnitText unit,
           CallLinks links) {
    if (notes.loops.empty() && !request_.wantsWork)
      return;
    // Overloads that have no code have no linkage name to tell them apart.
    if (const unsigned namesakes = names_[unit.function]++; namesakes > 0)
      unit.function += "~" + std::to_string(namesakes + 1);
    unit.notes = encodeNotes(notes);
    const std::optional<Range> head = text.rangeOf(survey.function->getNameInfo().getSourceRange());
    const auto included = parse_.included.entered.find(text.file());
    result_.functions.push_back({notes.displayName, text.whole(),
                                 head ? text.toFile(*head) : text.whole(), std::move(unit),
                                 included != parse_.included.entered.end() ? included->second : "",
                                 false, std::move(links)});
  }

  const SourceRequest &request_;
  const std::optional<FactFile> &factFile_;
  const Parse &parse_;
  FactBook &book_;
  std::size_t faultsBefore_ = book_.faults();
  llvm::DenseSet<const FunctionDecl *> defined_;
  CompiledSource &result_;
  const ModuleSink &sink_;
  std::vector<Decl *> topLevel_;
  std::vector<VarDecl *> tentative_;
  std::vector<FunctionDecl *> inClass_;
  std::vector<CXXRecordDecl *> withTable_;
  std::optional<Damage> damage_;
  llvm::LLVMContext context_;
  std::optional<Generator> generator_;
  llvm::StringMap<unsigned> names_;
};

/// Parses again for the expressions of declared facts, and again without those that are at fault.
Translation::Ending lowerInto(CompiledSource &result, Translation &translation,
                              const ModuleSink &sink) {
  for (FactBook book;; result = {}) {
    book.needsParse = false;
    const Translation::Ending ending =
        translation.parse(result, book.injections, [&](const Parse &parse) {
          return std::make_unique<Lowering>(translation, parse, book, result, sink);
        });
    if (!book.needsParse) {
      book.report(translation.request, result);
      return ending;
    }
  }
}

/// Under GCC's macros, the text may use what only GCC has. It is then read with Clang's.
Translation::Ending lowerWithEitherMacros(CompiledSource &result, Translation &translation,
                                          const ModuleSink &sink) {
  const Translation::Ending asGcc = lowerInto(result, translation, sink);
  if (asGcc.errors == 0 || !asGcc.asksForCompiler)
    return asGcc;
  translation.plan.value().invocation.semantics.gcc.reset();
  CompiledSource other;
  const Translation::Ending asClang = lowerInto(other, translation, sink);
  llvm::append_range(result.dependencies, other.dependencies);
  if (asClang.errors >= asGcc.errors)
    return asGcc;
  Problem first = result.problems.front();
  first.code = Code::OtherMacros;
  first.text = "it was read with Clang's predefined macros, so its loops may not be those that GCC "
               "builds. With GCC's, Clang cannot compile it: " +
               first.text;
  other.problems.push_back(std::move(first));
  other.dependencies = std::move(result.dependencies);
  result = std::move(other);
  return asClang;
}

} // namespace

CompiledSource compileSource(const SourceRequest &request, const ModuleSink &sink,
                             CompileMemory *memory) {
  Translation translation(request);
  const auto compile = [&](CompiledSource &into, const ModuleSink &modules) {
    const Translation::Ending ending = lowerWithEitherMacros(into, translation, modules);
    if (auto closed =
            ending.lacksBrace ? withBracesClosed(request.texts.at(request.path)) : std::nullopt) {
      SourceRequest mended = request;
      mended.texts[request.path] = std::move(*closed);
      CompiledSource again;
      if (Translation second(mended);
          second.plan && !lowerWithEitherMacros(again, second, modules).lacksBrace)
        into.functions = std::move(again.functions);
    }
    return !ending.namesCheckout;
  };
  CompiledSource result;
  if (translation.plan && memory != nullptr && request.mayRecur)
    result = remembered(translation, *memory, sink, compile);
  else if (translation.plan)
    compile(result, sink);
  translation.complete(result);
  return result;
}

} // namespace scevd
