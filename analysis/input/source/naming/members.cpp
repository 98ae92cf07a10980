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

/// What a public function's one statement returns. An instance that was never used has only its
/// template's body.
const Expr *onlyResultOf(const CXXMethodDecl &method) {
  const FunctionDecl *pattern =
      method.hasBody() ? &method : method.getTemplateInstantiationPattern();
  const auto *body =
      dyn_cast_or_null<CompoundStmt>(pattern != nullptr ? pattern->getBody() : nullptr);
  const auto *only =
      body != nullptr && body->size() == 1 ? dyn_cast<ReturnStmt>(body->body_front()) : nullptr;
  return only != nullptr && !method.isVirtual() && method.getAccess() == AS_public
             ? only->getRetValue()
             : nullptr;
}

/// Whether the expression, in a member of the field's class or of its template, is that field.
bool isField(const Expr *expression, const FieldDecl &field) {
  const auto *member =
      expression != nullptr ? dyn_cast<MemberExpr>(expression->IgnoreParenImpCasts()) : nullptr;
  const auto *named = member != nullptr ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return named != nullptr && named->getLocation() == field.getLocation() &&
         named->getDeclName() == field.getDeclName() &&
         (named == &field || named->getParent()->isDependentContext()) &&
         isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts());
}

bool onlyReturns(const CXXMethodDecl &method, const FieldDecl &field) {
  return isField(onlyResultOf(method), field) &&
         field.getASTContext().hasSimilarType(method.getReturnType().getNonReferenceType(),
                                              field.getType());
}

/// The same, or a call that only returns the field.
bool givesField(const Expr &expression, const FieldDecl &field) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(expression.IgnoreParenImpCasts());
  return call != nullptr && call->getMethodDecl() != nullptr
             ? isa<CXXThisExpr>(call->getImplicitObjectArgument()->IgnoreParenImpCasts()) &&
                   onlyReturns(*call->getMethodDecl(), field)
             : isField(&expression, field);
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

const FieldDecl *startFor(const FieldDecl &end) {
  const ASTContext &context = end.getASTContext();
  const auto *owner = dyn_cast<CXXRecordDecl>(end.getParent());
  const auto *size = owner != nullptr && end.getType()->isPointerType()
                         ? owner->lookup(&context.Idents.get("size")).find_first<CXXMethodDecl>()
                         : nullptr;
  const Expr *result = size != nullptr ? onlyResultOf(*size) : nullptr;
  const auto isWide = [&](QualType type) {
    return type->isDependentType() ||
           (type->isIntegerType() &&
            context.getTypeSize(type) >= context.getTypeSize(end.getType()));
  };
  if (result == nullptr || !size->param_empty() || !isWide(size->getReturnType()) ||
      !owner->lookup(size->getDeclName()).isSingleResult())
    return nullptr;
  result = result->IgnoreParenImpCasts();
  if (const auto *cast = dyn_cast<ExplicitCastExpr>(result);
      cast != nullptr && isWide(cast->getType()))
    result = cast->getSubExpr()->IgnoreParenImpCasts();
  const auto *difference = dyn_cast<BinaryOperator>(result);
  if (difference == nullptr || difference->getOpcode() != BO_Sub ||
      !givesField(*difference->getLHS(), end))
    return nullptr;
  const auto start = llvm::find_if(owner->fields(), [&](const FieldDecl *each) {
    return givesField(*difference->getRHS(), *each) &&
           context.hasSimilarType(each->getType(), end.getType());
  });
  return start != owner->field_end() ? *start : nullptr;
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
