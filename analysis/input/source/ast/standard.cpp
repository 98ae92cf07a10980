#include "analysis/input/source/ast/standard.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/CharInfo.h>
#include <clang/Basic/SourceManager.h>

namespace scevd {

using namespace clang;

bool isLibrarys(const Decl &declaration) {
  llvm::StringRef outermost;
  for (const DeclContext *scope = declaration.getDeclContext(); scope != nullptr;
       scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope))
      outermost = space->getName();
  if (outermost != "std" && outermost != "__gnu_cxx")
    return false;
  const Decl *pattern = nullptr;
  if (const auto *record = dyn_cast<CXXRecordDecl>(&declaration))
    pattern = record->getTemplateInstantiationPattern();
  else if (const auto *function = dyn_cast<FunctionDecl>(&declaration))
    pattern = function->getTemplateSpecializationKind() == TSK_ExplicitSpecialization
                  ? function->getMostRecentDecl()
                  : function->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return declaration.getASTContext().getSourceManager().isInSystemHeader(
      (pattern != nullptr ? *pattern : declaration).getLocation());
}

bool isReserved(const NamedDecl &declaration) {
  const llvm::StringRef name = declaration.getIdentifier() != nullptr ? declaration.getName() : "";
  return name.size() > 1 && name[0] == '_' && (name[1] == '_' || isUppercase(name[1]));
}

bool isStandard(const RecordDecl *record, llvm::StringRef name) {
  return record != nullptr && record->getName() == name && isLibrarys(*record);
}

QualType memberType(const CXXRecordDecl &record, llvm::StringRef name) {
  for (const NamedDecl *found : record.lookup(&record.getASTContext().Idents.get(name)))
    if (const auto *alias = dyn_cast<TypedefNameDecl>(found->getUnderlyingDecl()))
      return alias->getUnderlyingType();
  return {};
}

QualType pointeeOfIterator(QualType iterator) {
  if (const auto *wrapper =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(iterator->getAsCXXRecordDecl());
      isStandard(wrapper, "__normal_iterator") || isStandard(wrapper, "__wrap_iter"))
    iterator = wrapper->getTemplateArgs()[0].getAsType();
  return iterator->isPointerType() ? iterator->getPointeeType() : QualType();
}

std::optional<ContainerFamily> familyOf(const RecordDecl *record) {
  const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      record != nullptr ? record->getDefinition() : nullptr);
  std::optional<ContainerFamily> family = instance != nullptr && instance->isInStdNamespace()
                                              ? familyNamed(instance->getName())
                                              : std::nullopt;
  if (!family || instance->isInvalidDecl() || instance->isDependentType() ||
      !isLibrarys(*instance) ||
      cast<NamespaceDecl>(instance->getDeclContext())->getName() == "__debug")
    return std::nullopt;
  const ASTContext &context = instance->getASTContext();
  const QualType element = memberType(*instance, "value_type");
  const QualType iterator = memberType(*instance, "iterator");
  const QualType pointer = memberType(*instance, "pointer");
  if (element.isNull() || iterator.isNull() || pointer.isNull())
    return std::nullopt;
  // A string that is one pointer has no room for two cells.
  if (family == String && context.getTypeSize(context.getCanonicalTagType(instance)) <
                              2 * context.getTypeSize(context.VoidPtrTy))
    return std::nullopt;
  if (family == Vector && element->isBooleanType())
    return Bits;
  const bool isWord = iterator->isIncompleteType() ||
                      context.getTypeSize(iterator) == context.getTypeSize(context.VoidPtrTy);
  return pointer->isPointerType() && ((*family & contiguous) == 0 || isWord) ? family
                                                                             : std::nullopt;
}

bool holdsContainer(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->hasTrivialDestructor())
    return false;
  return familyOf(record) ||
         llvm::any_of(record->fields(),
                      [](auto *each) { return holdsContainer(each->getType()); }) ||
         llvm::any_of(record->bases(), [](auto &each) { return holdsContainer(each.getType()); });
}

} // namespace scevd
