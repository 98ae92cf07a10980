#include "analysis/input/source/frontend/extensions/declarations.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace scevd {
namespace {

using namespace clang;

/// Whether it is one of the standard integer types, with no sign written here or in a typedef.
bool isPlainInteger(TypeLoc written) {
  written = written.getUnqualifiedLoc();
  if (const auto alias = written.getAsAdjusted<TypedefTypeLoc>())
    return isPlainInteger(alias.getDecl()->getTypeSourceInfo()->getTypeLoc());
  if (isa<DecltypeType, TypeOfExprType>(written.getType()))
    return written.getType()->isSignedIntegerType();
  const auto builtin = written.getAsAdjusted<BuiltinTypeLoc>();
  return builtin && builtin.getType()->isSignedIntegerType() &&
         !builtin.getType()->isWideCharType() &&
         builtin.getTypePtr()->getKind() != BuiltinType::SChar &&
         builtin.getWrittenSignSpec() != TypeSpecifierSign::Signed;
}

} // namespace

void unsignBitFields(TagDecl &record) {
  ASTContext &context = record.getASTContext();
  for (Decl *member : record.decls()) {
    auto *field = dyn_cast<FieldDecl>(member);
    if (field == nullptr || !field->isBitField() || field->getTypeSourceInfo() == nullptr ||
        !isPlainInteger(field->getTypeSourceInfo()->getTypeLoc()))
      continue;
    const QualType type = context.getQualifiedType(
        context.getCorrespondingUnsignedType(field->getType()), field->getType().getQualifiers());
    field->setType(type);
    // A template's instances take the type from here.
    field->setTypeSourceInfo(context.getTrivialTypeSourceInfo(type, field->getLocation()));
  }
}

void unsignOpenRecord(CompilerInstance &compiler) {
  if (compiler.hasSema())
    if (auto *record = dyn_cast_or_null<RecordDecl>(compiler.getSema().CurContext))
      unsignBitFields(*record);
}

void roundFloatConstants(Decl &declaration) {
  struct Rounder final : DynamicRecursiveASTVisitor {
    bool VisitFloatingLiteral(FloatingLiteral *literal) override {
      llvm::APFloat value = literal->getValue();
      bool inexact = false;
      if (!literal->getType()->isSpecificBuiltinType(BuiltinType::Double))
        return true;
      value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &inexact);
      value.convert(literal->getSemantics(), llvm::APFloat::rmNearestTiesToEven, &inexact);
      literal->setValue(*context, value);
      return true;
    }
    bool VisitVarDecl(VarDecl *variable) override {
      if (EvaluatedStmt *known = variable->getEvaluatedStmt())
        known->WasEvaluated = false;
      return true;
    }
    const ASTContext *context = nullptr;
  } rounder;
  rounder.context = &declaration.getASTContext();
  rounder.TraverseDecl(&declaration);
}

void allowAddressOf(CompilerInstance &compiler, const IdentifierInfo &name) {
  if (!compiler.hasSema() || compiler.getLangOpts().CPlusPlus)
    return;
  for (NamedDecl *named : compiler.getSema().IdResolver.decls(&name))
    if (auto *variable = dyn_cast<VarDecl>(named); variable != nullptr &&
                                                   variable->hasLocalStorage() &&
                                                   variable->getStorageClass() == SC_Register)
      variable->setStorageClass(SC_None);
}

} // namespace scevd
