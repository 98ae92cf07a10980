#include "analysis/input/source/ast/subjects.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/CharInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace scevd {
namespace {

using namespace clang;

/// Visits declarations at any depth, with lambdas, blocks and instances.
class Walk final : public DynamicRecursiveASTVisitor {
public:
  using Filter = llvm::function_ref<bool(const Decl &)>;
  using Action = llvm::function_ref<void(Decl &)>;

  Walk(Filter enters, Action action) : enters_(enters), action_(action) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(Decl *declaration) override {
    if (declaration == nullptr || !enters_(*declaration))
      return true;
    DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    action_(*declaration);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    lambdas_.push_back(lambda->getCallOperator());
    return true;
  }

  bool VisitStmtExpr(StmtExpr *statements) override {
    fragments.push_back(statements->getSubStmt());
    return true;
  }

  bool VisitDeferStmt(DeferStmt *deferred) override {
    fragments.push_back(deferred);
    return true;
  }

  void run(llvm::ArrayRef<Decl *> declarations) {
    for (Decl *declaration : declarations)
      TraverseDecl(declaration);
    for (Decl *lambda : lambdas_)
      action_(*lambda);
  }

  std::vector<Stmt *> fragments;

private:
  Filter enters_;
  Action action_;
  std::vector<Decl *> lambdas_;
};

bool everything(const Decl & /*declaration*/) { return true; }

FunctionDecl *definitionIn(Decl &declaration) {
  auto *function = dyn_cast<FunctionDecl>(&declaration);
  const bool defines = function != nullptr && function->doesThisDeclarationHaveABody() &&
                       function->getBody() != nullptr;
  return defines ? function : nullptr;
}

/// A function that is never compiled, through which other code is surveyed and named.
FunctionDecl &standIn(ASTContext &context, DeclContext &parent, llvm::StringRef name, Stmt &body,
                      llvm::ArrayRef<ParmVarDecl *> parameters = {}) {
  const auto types = llvm::map_to_vector(parameters, std::mem_fn(&ParmVarDecl::getType));
  const clang::SourceLocation start = body.getBeginLoc();
  FunctionDecl *function =
      FunctionDecl::Create(context, &parent, start, start, &context.Idents.get(name),
                           context.getFunctionType(context.VoidTy, types, {}), nullptr, SC_Static);
  function->setParams(parameters);
  function->setBody(&body);
  return *function;
}

Survey surveyBlock(BlockDecl &block) {
  Survey found = survey(standIn(block.getASTContext(), *block.getDeclContext(), "block",
                                *block.getBody(), block.parameters()));
  found.kind = Survey::Kind::Block;
  found.around = dyn_cast_or_null<FunctionDecl>(block.getNonClosureContext());
  return found;
}

bool holdsLoopOrLabel(const Stmt *statement) {
  return statement != nullptr &&
         (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, LabelStmt>(statement) ||
          llvm::any_of(statement->children(), holdsLoopOrLabel));
}

} // namespace

Damage::Damage(const Parse &parse, llvm::ArrayRef<Decl *> topLevel) : parse_(parse) {
  if (!any())
    return;
  const auto note = [&](Decl &declaration) {
    const auto *named = dyn_cast<NamedDecl>(&declaration);
    if (named != nullptr && named->isInvalidDecl() && named->getIdentifier() != nullptr &&
        named->isDefinedOutsideFunctionOrMethod() && !isa<ParmVarDecl>(named))
      invalidNames_.insert(named->getName());
  };
  Walk(everything, note).run(topLevel);
}

bool Damage::touchesText(SourceRange range) const {
  const SourceManager &sources = parse_.compiler.getSourceManager();
  const CharSourceRange whole = sources.getExpansionRange(range);
  if (whole.isInvalid())
    return false;
  for (const clang::SourceLocation error : parse_.errors)
    if (const clang::SourceLocation at = sources.getExpansionLoc(error);
        whole.getBegin() <= at && at <= whole.getEnd())
      return true;
  const auto isInName = [](char c) { return isAsciiIdentifierContinue(c); };
  llvm::StringRef text = invalidNames_.empty()
                             ? ""
                             : Lexer::getSourceText(whole, sources, parse_.compiler.getLangOpts());
  for (; !text.empty(); text = text.drop_while(isInName).drop_until(isInName))
    if (invalidNames_.contains(text.take_while(isInName)))
      return true;
  return false;
}

bool Damage::containsErrors(const Stmt *statement) const {
  if (statement == nullptr)
    return false;
  if (const auto *expression = dyn_cast<Expr>(statement);
      expression != nullptr && expression->containsErrors())
    return true;
  if (const auto *declaration = dyn_cast<DeclStmt>(statement);
      declaration != nullptr &&
      llvm::any_of(declaration->decls(), std::mem_fn(&Decl::isInvalidDecl)))
    return true;
  // Clang would fold what is left of a constant's initialiser.
  if (const auto *reference = dyn_cast<DeclRefExpr>(statement)) {
    const Decl *used = reference->getDecl();
    if (isa<EnumConstantDecl>(used))
      used = cast<Decl>(used->getDeclContext());
    if (!isa<FunctionDecl>(used) && touchesText(used->getSourceRange()))
      return true;
  }
  return llvm::any_of(statement->children(),
                      [&](const Stmt *part) { return containsErrors(part); });
}

bool Damage::touches(const Decl &declaration) const {
  if (!any())
    return false;
  if (declaration.isInvalidDecl() || touchesText(declaration.getSourceRange()))
    return true;
  if (const auto *method = dyn_cast<CXXMethodDecl>(&declaration);
      method != nullptr && method->getParent()->isInvalidDecl())
    return true;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
    for (const CXXCtorInitializer *member : constructor->inits())
      if (containsErrors(member->getInit()))
        return true;
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  return containsErrors(variable != nullptr ? variable->getInit() : declaration.getBody());
}

void Damage::dropBodies(Decl &declaration) const {
  std::vector<FunctionDecl *> touched;
  const auto note = [&](Decl &inner) {
    if (FunctionDecl *function = definitionIn(inner); function != nullptr && touches(*function))
      touched.push_back(function);
  };
  Walk(everything, note).run({&declaration});
  for (FunctionDecl *function : touched)
    function->setBody(nullptr);
}

std::vector<Survey> findSubjects(const Parse &parse, llvm::ArrayRef<Decl *> topLevel,
                                 std::vector<const FunctionDecl *> &defined, bool keepsAll) {
  const SourceManager &sources = parse.compiler.getSourceManager();
  const auto isInSubject = [&](clang::SourceLocation place) {
    const FileID file = sources.getFileID(sources.getFileLoc(place));
    return llvm::is_contained(parse.subjects, file) || parse.included.entered.contains(file);
  };
  // A library may include the project's text into its own classes, as Eigen does with plug-ins.
  const bool isPluggedIn = llvm::any_of(parse.included.entered, [&](const auto &each) {
    return sources.isInSystemHeader(sources.getIncludeLoc(each.first));
  });
  const auto mayHoldSubjects = [&](const Decl &declaration) {
    const clang::SourceLocation place = declaration.getLocation();
    return isa<NamespaceDecl, LinkageSpecDecl>(declaration) || isInSubject(place) ||
           (isa<TagDecl, TemplateDecl>(declaration) &&
            (isPluggedIn || !sources.isInSystemHeader(place)));
  };
  std::vector<Survey> subjects;
  llvm::DenseSet<const Decl *> seen;
  const auto note = [&](Decl &declaration) {
    FunctionDecl *function = definitionIn(declaration);
    auto *block = dyn_cast<BlockDecl>(&declaration);
    // The compiler writes loops of its own, to copy or compare a member that is an array.
    const bool isWritten = function != nullptr ? !function->isDefaulted()
                                               : block != nullptr && block->getBody() != nullptr;
    if (!isWritten || !isInSubject(declaration.getBody()->getBeginLoc()) ||
        !seen.insert(&declaration).second)
      return;
    if (function != nullptr)
      defined.push_back(function);
    if (Survey found = block != nullptr ? surveyBlock(*block) : survey(*function);
        found.mayLoop() || (keepsAll && function != nullptr && !function->isDependentContext() &&
                            !function->isImmediateFunction()))
      subjects.push_back(std::move(found));
  };
  Walk walk(mayHoldSubjects, note);
  walk.run(topLevel);

  ASTContext &context = parse.compiler.getASTContext();
  for (Stmt *fragment : walk.fragments)
    if (isInSubject(fragment->getBeginLoc()) && holdsLoopOrLabel(fragment))
      subjects
          .emplace_back(
              survey(standIn(context, *context.getTranslationUnitDecl(), "statements", *fragment)))
          .kind = Survey::Kind::Fragment;
  return subjects;
}

} // namespace scevd
