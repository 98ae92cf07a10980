#include "analysis/input/source/frontend/extensions/declarations.h"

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
