#include "analysis/input/source/frontend/extensions/gcc_types.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/Builtins.h>
#include <clang/Sema/Sema.h>

namespace scevd {
namespace {

using namespace clang;

bool isProjects(const Decl &declaration) {
  return !declaration.getASTContext().getSourceManager().isInSystemHeader(
      declaration.getLocation());
}

/// Whether `#pragma pack` or `-fpack-struct` meets a bit-field that asks for an alignment.
bool packsAlignedBits(const RecordDecl &record) {
  return (record.hasAttr<MaxFieldAlignmentAttr>() || record.getLangOpts().PackStruct != 0) &&
         llvm::any_of(record.fields(), [](const FieldDecl *field) {
           return field->isBitField() &&
                  (field->isZeroLengthBitField() || field->hasAttr<AlignedAttr>());
         });
}

/// Whether `-fpack-struct` meets a record of the project's that asks for an alignment of its own.
bool resistsPacking(const RecordDecl &record) {
  const ASTContext &context = record.getASTContext();
  return context.getLangOpts().PackStruct != 0 && !record.isDependentType() && isProjects(record) &&
         (record.hasAttr<MaxFieldAlignmentAttr>() ||
          llvm::any_of(record.fields(), [&](const FieldDecl *field) {
            return field->hasAttr<AlignedAttr>() || context.isAlignmentRequired(field->getType());
          }));
}

bool hasAlignedTypedef(QualType type) {
  for (const auto *name = type->getBaseElementTypeUnsafe()->getAs<TypedefType>(); name != nullptr;
       name = name->desugar()->getBaseElementTypeUnsafe()->getAs<TypedefType>())
    if (name->getDecl()->hasAttr<AlignedAttr>() && isProjects(*name->getDecl()))
      return true;
  return false;
}

/// Clang takes such a base for plain old data, and leaves its padding alone. GCC may fill that.
bool mayLendPadding(const CXXRecordDecl &base) {
  return base.isPOD() && !base.isEmpty() &&
         (base.hasUserDeclaredConstructor() ||
          llvm::any_of(base.fields(), std::mem_fn(&Decl::hasAttr<NoUniqueAddressAttr>)));
}

bool hasUsualLayout(QualType type);

bool isUsualMember(const FieldDecl &field) {
  const ASTContext &context = field.getASTContext();
  const RecordDecl &owner = *field.getParent();
  const QualType type = field.getType();
  const bool isPacked = owner.hasAttr<PackedAttr>() || field.hasAttr<PackedAttr>() ||
                        owner.hasAttr<MaxFieldAlignmentAttr>();
  if (field.isBitField() && (field.getBitWidthValue() > context.getTypeSize(type) ||
                             (owner.isMsStruct(context) && (isPacked || owner.isUnion()))))
    return false;
  // GCC applies an attribute that stands between two stars to the inner pointer.
  const bool alignsPointee = field.hasAttr<AlignedAttr>() && type->isPointerType() &&
                             type->getPointeeType()->isPointerType();
  return !alignsPointee && !hasAlignedTypedef(type) && hasUsualLayout(type);
}

bool hasUsualLayout(QualType type) {
  const Type *element = type->getBaseElementTypeUnsafe();
  if (const auto *atomic = element->getAs<AtomicType>())
    return !atomic->getValueType()->isRecordType();
  const RecordDecl *record = element->getAsRecordDecl();
  record = record != nullptr ? record->getDefinition() : nullptr;
  if (record == nullptr || record->isInvalidDecl() || !isProjects(*record))
    return !element->isFunctionType();
  const auto isFromDeclaration = [](const Attr *each) {
    return each->isInherited() && isa<PackedAttr, AlignedAttr>(each);
  };
  const auto isUsualBase = [](const CXXBaseSpecifier &base) {
    return !mayLendPadding(*base.getType()->getAsCXXRecordDecl()) && hasUsualLayout(base.getType());
  };
  const auto *derived = dyn_cast<CXXRecordDecl>(record);
  return llvm::none_of(record->attrs(), isFromDeclaration) &&
         llvm::all_of(llvm::make_pointee_range(record->fields()), isUsualMember) &&
         (derived == nullptr || llvm::all_of(derived->bases(), isUsualBase));
}

/// Stops at the first question about an unusual type.
struct Questions final : ConstDynamicRecursiveASTVisitor {
  Questions() { ShouldVisitTemplateInstantiations = true; }

  bool VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *query) override {
    if (query->isInstantiationDependent())
      return true;
    const QualType type = query->getTypeOfArgument().getNonReferenceType();
    if (query->getKind() != UETT_SizeOf)
      return hasUsualLayout(type) && !type->getAs<TypeOfExprType>() && !type->getAs<DecltypeType>();
    // GCC spells the names of templates and operators in its own way.
    const auto *name = query->isArgumentType()
                           ? nullptr
                           : dyn_cast<PredefinedExpr>(query->getArgumentExpr()->IgnoreParens());
    return name != nullptr ? isPlainName_ : hasUsualLayout(type);
  }
  bool VisitFunctionDecl(const FunctionDecl *function) override {
    isPlainName_ =
        function->getIdentifier() != nullptr && function->getPrimaryTemplate() == nullptr;
    return true;
  }
  bool VisitOffsetOfExpr(const OffsetOfExpr *query) override {
    return query->isInstantiationDependent() ||
           hasUsualLayout(query->getTypeSourceInfo()->getType());
  }
  bool VisitTypeTraitExpr(const TypeTraitExpr *query) override {
    return query->getTrait() != BTT_TypeCompatible ||
           llvm::none_of(query->getArgs(), [](const TypeSourceInfo *each) {
             const auto *function =
                 each->getType()->getPointeeOrArrayElementType()->getAs<FunctionType>();
             return function != nullptr &&
                    function->getReturnType().getCanonicalType().hasQualifiers();
           });
  }
  bool VisitCallExpr(const CallExpr *call) override {
    if (call->getBuiltinCallee() != Builtin::BI__builtin_classify_type || call->getNumArgs() != 1)
      return true;
    const QualType type = call->getArg(0)->IgnoreImpCasts()->getType();
    return !type->isEnumeralType() && !type->isBooleanType() && !type->isArrayType();
  }

private:
  bool isPlainName_ = true;
};

} // namespace

std::optional<Sighting> layoutThatDiffers(const ASTContext &context) {
  // Asking for a size may add types, so the list is copied.
  for (const Type *type : llvm::to_vector(context.getTypes())) {
    if (const auto *enumeration = dyn_cast<EnumType>(type))
      if (const auto *aligned = enumeration->getDecl()->getAttr<AlignedAttr>();
          (aligned != nullptr && !aligned->isAlignas()) ||
          enumeration->getDecl()->hasAttr<ModeAttr>())
        return Sighting::AlignedEnum;
    if (const auto *plain = dyn_cast<RecordType>(type); plain != nullptr &&
                                                        plain->getDecl()->isCompleteDefinition() &&
                                                        !plain->getDecl()->isInvalidDecl()) {
      if (packsAlignedBits(*plain->getDecl()))
        return Sighting::PackedBits;
      if (resistsPacking(*plain->getDecl()))
        return Sighting::PackedAlignment;
    }
    const auto *atomic = dyn_cast<AtomicType>(type);
    const RecordDecl *record = atomic != nullptr && !atomic->isDependentType()
                                   ? atomic->getValueType()->getAsRecordDecl()
                                   : nullptr;
    if (record != nullptr && record->isCompleteDefinition() && !record->isInvalidDecl() &&
        context.getTypeSize(atomic) != context.getTypeSize(atomic->getValueType()))
      return Sighting::PaddedAtomic;
  }
  return std::nullopt;
}

bool wasRepacked(const Sema &sema) {
  const auto *record = dyn_cast_or_null<RecordDecl>(sema.CurContext);
  if (record == nullptr || !record->isBeingDefined() || !isProjects(*record))
    return false;
  const auto *atStart = record->getAttr<MaxFieldAlignmentAttr>();
  const Sema::AlignPackInfo &now = sema.AlignPackStack.CurrentValue;
  return (atStart != nullptr ? atStart->getAlignment() : 0) !=
         (now.IsPackSet() ? now.getPackNumber() * CHAR_BIT : 0);
}

bool asksOfUnusualType(const Decl &declaration) {
  return isProjects(declaration) && !Questions().TraverseDecl(&declaration);
}

} // namespace scevd
