#include "analysis/input/source/naming/members.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

namespace scevd {
namespace {

using namespace clang;

std::vector<const CXXRecordDecl *> basesOf(const CXXRecordDecl &record) {
  std::vector<const CXXRecordDecl *> bases;
  for (const CXXBaseSpecifier &base : record.bases())
    if (const CXXRecordDecl *each = base.getType()->getAsCXXRecordDecl();
        each != nullptr && each->hasDefinition())
      bases.push_back(each->getDefinition());
  return bases;
}

unsigned waysTo(const CXXRecordDecl &from, const CXXRecordDecl &part) {
  unsigned ways = declaresSameEntity(&from, &part) ? 1 : 0;
  for (const CXXRecordDecl *base : basesOf(from))
    ways += waysTo(*base, part);
  return ways;
}

const Decl *templateOf(const CXXRecordDecl *record) {
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record);
  return instance != nullptr ? instance->getSpecializedTemplate()->getCanonicalDecl() : nullptr;
}

/// A class is a member of itself, so a base is found by its name unless something else has it.
std::optional<std::string> textOfBase(const CXXRecordDecl &derived, const CXXRecordDecl &base) {
  if (base.getIdentifier() == nullptr)
    return std::nullopt;
  std::string text = base.getNameAsString();
  const std::vector<const CXXRecordDecl *> namesakes = declarersOf(derived, base.getDeclName());
  if (namesakes.size() == 1 && declaresSameEntity(namesakes.front(), &base))
    return text;
  if (templateOf(&base) == nullptr || !llvm::all_of(namesakes, [&](const CXXRecordDecl *other) {
        return templateOf(other) == templateOf(&base);
      }))
    return std::nullopt;
  llvm::raw_string_ostream out(text);
  printTemplateArgumentList(out,
                            cast<ClassTemplateSpecializationDecl>(base).getTemplateArgs().asArray(),
                            base.getASTContext().getPrintingPolicy());
  return text;
}

bool mayName(const FunctionDecl &user, const FieldDecl &field) {
  const auto *owner = dyn_cast<CXXRecordDecl>(field.getParent());
  if (owner == nullptr || field.getAccess() == AS_public)
    return true;
  for (const DeclContext *scope = user.getParent(); scope != nullptr; scope = scope->getParent())
    if (const auto *record = dyn_cast<CXXRecordDecl>(scope);
        record != nullptr && (declaresSameEntity(record, owner) ||
                              (field.getAccess() == AS_protected && record->isDerivedFrom(owner))))
      return true;
  return false;
}

bool onlyReturns(const CXXMethodDecl &method, const FieldDecl &field) {
  const auto *body = dyn_cast_or_null<CompoundStmt>(method.getBody());
  const auto *only =
      body != nullptr && body->size() == 1 ? dyn_cast<ReturnStmt>(body->body_front()) : nullptr;
  if (only == nullptr || only->getRetValue() == nullptr || method.isVirtual() ||
      method.getAccess() != AS_public)
    return false;
  const auto *member = dyn_cast<MemberExpr>(only->getRetValue()->IgnoreParenImpCasts());
  return member != nullptr && member->getMemberDecl() == &field &&
         isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()) &&
         field.getASTContext().hasSimilarType(method.getReturnType().getNonReferenceType(),
                                              field.getType());
}

} // namespace

std::vector<const CXXRecordDecl *> declarersOf(const CXXRecordDecl &record, DeclarationName name) {
  std::vector<const CXXRecordDecl *> declarers;
  for (const NamedDecl *found : record.lookup(name)) {
    // A `using` leaves the member its base's.
    const auto *declarer = dyn_cast<CXXRecordDecl>(found->getUnderlyingDecl()->getDeclContext());
    declarer = declarer != nullptr ? declarer->getDefinition() : &record;
    if (!isa<BaseUsingDecl>(found) && !llvm::is_contained(declarers, declarer))
      declarers.push_back(declarer);
  }
  if (declarers.empty())
    for (const CXXRecordDecl *base : basesOf(record))
      llvm::append_range(declarers, declarersOf(*base, name));
  return declarers;
}

std::optional<std::string> qualifierFor(const Lineage &lineage, DeclarationName name) {
  if (lineage.size() <= 1)
    return "";
  const CXXRecordDecl &whole = *lineage.front();
  const CXXRecordDecl &part = *lineage.back();
  const auto leadsToPart = [&](const CXXRecordDecl &from) {
    return waysTo(whole, from) == 1 && waysTo(from, part) == 1 &&
           declarersOf(from, name) == declarersOf(part, name);
  };
  if (leadsToPart(whole))
    return "";
  for (const CXXRecordDecl *base : llvm::reverse(llvm::drop_begin(lineage)))
    if (const std::optional<std::string> text = textOfBase(whole, *base);
        text && leadsToPart(*base))
      return *text + "::";
  return std::nullopt;
}

const CXXMethodDecl *getterFor(const FieldDecl &field, const FunctionDecl &user) {
  if (mayName(user, field))
    return nullptr;
  const auto &owner = cast<CXXRecordDecl>(*field.getParent());
  // Which overload a call picks depends on the object, so each must do.
  const auto serves = [&](const NamedDecl *overload) {
    const auto *method = dyn_cast<CXXMethodDecl>(overload);
    return method != nullptr &&
           (method->getMinRequiredArguments() > 0 || onlyReturns(*method, field));
  };
  for (const CXXMethodDecl *method : owner.methods())
    if (method->isConst() && method->getRefQualifier() != RQ_RValue && method->param_empty() &&
        method->getIdentifier() != nullptr && onlyReturns(*method, field) &&
        llvm::all_of(owner.lookup(method->getDeclName()), serves))
      return method;
  return nullptr;
}

} // namespace scevd
