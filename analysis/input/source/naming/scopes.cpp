#include "analysis/input/source/naming/scopes.h"

#include "analysis/input/source/naming/members.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Preprocessor.h>

namespace scevd {
namespace {

using namespace clang;

bool hasUsingDirective(const Stmt *body) {
  llvm::SmallVector<const Stmt *, 32> pending{body};
  while (!pending.empty()) {
    const Stmt *part = pending.pop_back_val();
    if (const auto *declaration = dyn_cast_or_null<DeclStmt>(part);
        declaration != nullptr &&
        llvm::any_of(declaration->decls(), llvm::IsaPred<UsingDirectiveDecl>))
      return true;
    if (part != nullptr)
      llvm::append_range(pending, part->children());
  }
  return false;
}

bool isTemplateParameter(const FunctionDecl &function, llvm::StringRef name) {
  const FunctionTemplateDecl *origin = function.getPrimaryTemplate();
  return origin != nullptr &&
         llvm::any_of(*origin->getTemplateParameters(), [&](const NamedDecl *parameter) {
           return parameter->getIdentifier() != nullptr && parameter->getName() == name;
         });
}

/// Whether something else answers to the same qualified name, as beside an unnamed namespace.
bool hasQualifiedNamesake(const VarDecl &variable) {
  const DeclContext *scope = variable.getCanonicalDecl()->getDeclContext()->getRedeclContext();
  for (const auto *space = dyn_cast<NamespaceDecl>(scope);
       space != nullptr && (space->isAnonymousNamespace() || space->isInline());
       space = dyn_cast<NamespaceDecl>(scope)) {
    scope = space->getParent()->getRedeclContext();
    if (llvm::any_of(scope->lookup(variable.getDeclName()), [&](const NamedDecl *other) {
          return !isa<VarTemplateDecl>(other) &&
                 other->getUnderlyingDecl()->getCanonicalDecl() != variable.getCanonicalDecl();
        }))
      return true;
  }
  return false;
}

} // namespace

Scopes::Scopes(const Survey &survey, Preprocessor &preprocessor)
    : survey_(survey), preprocessor_(preprocessor) {
  if (!preprocessor.getLangOpts().CPlusPlus)
    return;
  for (const Expr *expression : survey.expressions) {
    if (const auto *name = dyn_cast<DeclRefExpr>(expression);
        name != nullptr && !name->hasQualifier() && !name->hasExplicitTemplateArgs() &&
        !name->getFoundDecl()->getLexicalDeclContext()->isFunctionOrMethod())
      plainGlobals_.insert(name->getDecl()->getCanonicalDecl());
    if (const auto *member = dyn_cast<MemberExpr>(expression);
        member != nullptr && member->isImplicitAccess() && !member->hasQualifier())
      plainMembers_.insert(member->getMemberDecl()->getNameAsString());
  }
  if (hasUsingDirective(survey.function->getBody()))
    plainGlobals_.clear();
}

bool Scopes::isMacro(llvm::StringRef name, bool isCalled) const {
  const IdentifierInfo *identifier = preprocessor_.getIdentifierInfo(name);
  return identifier->hadMacroDefinition() &&
         llvm::any_of(survey_.loops, [&](const WrittenLoop &loop) {
           const clang::SourceLocation head =
               preprocessor_.getSourceManager().getExpansionLoc(loop.head.getBegin());
           const MacroInfo *macro =
               preprocessor_.getMacroDefinitionAtLoc(identifier, head).getMacroInfo();
           if (macro == nullptr || macro->isFunctionLike())
             return macro != nullptr && isCalled;
           // `#define stdin stdin` changes nothing.
           return macro->getNumTokens() != 1 ||
                  macro->getReplacementToken(0).getIdentifierInfo() != identifier;
         });
}

std::vector<std::uint32_t> Scopes::loopsHiding(const NamedDecl &declaration) const {
  std::vector<std::uint32_t> hiding;
  for (const auto [position, loop] : llvm::enumerate(survey_.loops))
    if (const NamedDecl *local = loop.locals.lookup(declaration.getName());
        local != nullptr &&
        local->getUnderlyingDecl()->getCanonicalDecl() != declaration.getCanonicalDecl())
      hiding.push_back(position);
  return hiding;
}

/// A method sees all of its class.
bool Scopes::comesBefore(const Decl &declaration, const WrittenLoop &loop) const {
  for (const DeclContext *scope = declaration.getLexicalDeclContext(); scope->isRecord();
       scope = scope->getLexicalParent())
    if (scope->Encloses(survey_.function))
      return true;
  const SourceManager &sources = preprocessor_.getSourceManager();
  return declaration.getLocation().isInvalid() ||
         sources.isBeforeInTranslationUnit(declaration.getLocation(), loop.head.getBegin());
}

std::vector<std::uint32_t> Scopes::loopsLacking(const VarDecl &global) const {
  std::vector<std::uint32_t> lacking;
  if (textOfGlobal(global) == global.getName())
    lacking = loopsHiding(global);
  for (const auto [position, loop] : llvm::enumerate(survey_.loops))
    if (llvm::none_of(global.redecls(), [&](const VarDecl *each) {
          return each->isLocalExternDecl() ? loop.locals.lookup(global.getName()) == each
                                           : comesBefore(*each, loop);
        }))
      lacking.push_back(position);
  return lacking;
}

/// A template's instance names the members of what it is given, wherever that is defined.
bool Scopes::isDefined(const RecordDecl &record) const {
  const FunctionDecl *pattern = survey_.function->getTemplateInstantiationPattern();
  return pattern != nullptr || record.getParentFunctionOrMethod() != nullptr ||
         llvm::all_of(survey_.loops,
                      [&](const WrittenLoop &loop) { return comesBefore(record, loop); });
}

bool Scopes::isLocal(llvm::StringRef name) const {
  return isTemplateParameter(*survey_.function, name) ||
         llvm::any_of(survey_.loops,
                      [&](const WrittenLoop &loop) { return loop.locals.contains(name); });
}

bool Scopes::needsThis(llvm::StringRef name, bool isInherited) const {
  if (isLocal(name))
    return true;
  if (plainMembers_.contains(name))
    return false;
  // The scopes around a lambda come before the class, and a template's bases are not searched.
  const auto *method = dyn_cast<CXXMethodDecl>(survey_.function);
  if (method == nullptr || isLambdaCallOperator(method))
    return true;
  const CXXRecordDecl *pattern = method->getParent()->getTemplateInstantiationPattern();
  return isInherited && pattern != nullptr && pattern->hasAnyDependentBases();
}

bool Scopes::mayBeNearer(llvm::StringRef name) const {
  const DeclarationName wanted(preprocessor_.getIdentifierInfo(name));
  for (const DeclContext *scope = survey_.function->getParent()->getRedeclContext();
       !scope->isTranslationUnit(); scope = scope->getParent()->getRedeclContext()) {
    const auto *record = dyn_cast<CXXRecordDecl>(scope);
    if (scope->isFunctionOrMethod() || !scope->using_directives().empty() ||
        (record != nullptr && record->getTemplateInstantiationPattern() != nullptr) ||
        (record != nullptr ? !declarersOf(*record, wanted).empty()
                           : !scope->lookup(wanted).empty()))
      return true;
  }
  const DeclContext *top = survey_.function->getTranslationUnitDecl();
  return isLocal(name) || llvm::any_of(top->using_directives(), [&](const auto *used) {
           return !used->getNominatedNamespace()->lookup(wanted).empty();
         });
}

std::optional<std::string> Scopes::textOfGlobal(const VarDecl &variable) const {
  if (!preprocessor_.getLangOpts().CPlusPlus ||
      (plainGlobals_.contains(variable.getCanonicalDecl()) && loopsHiding(variable).empty()))
    return variable.getNameAsString();
  if (hasQualifiedNamesake(variable))
    return std::nullopt;
  PrintingPolicy policy = variable.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string qualified;
  llvm::raw_string_ostream out(qualified);
  variable.getCanonicalDecl()->getNameForDiagnostic(out, policy, /*Qualified=*/true);
  const llvm::StringRef first =
      llvm::StringRef(qualified).take_until([](char c) { return c == ':' || c == '<'; });
  return (first == variable.getName() || mayBeNearer(first) ? "::" : "") + qualified;
}

} // namespace scevd
