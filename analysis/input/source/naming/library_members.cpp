#include "analysis/input/source/naming/library_members.h"

#include "analysis/ir/word_list.h"

#include "analysis/input/source/ast/standard.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

/// Each of these classes has at most one pointer and one integer. Null is for one that it lacks.
struct Getters {
  llvm::StringLiteral classes;
  const char *ofPointer;
  const char *ofInteger;
};

constexpr Getters known[] = {{"basic_string_view span", "data", "size"},
                             {"initializer_list", "begin", "size"},
                             {"valarray", nullptr, "size"},
                             {"duration", nullptr, "count"},
                             {"reverse_iterator", "base", nullptr},
                             {"unique_ptr shared_ptr", "", nullptr}};

const Getters *gettersOf(const clang::RecordDecl &library) {
  const auto *found = llvm::find_if(
      known, [&](const Getters &each) { return isListed(library.getName(), each.classes); });
  return found != std::end(known) ? found : nullptr;
}

/// A deleter may be a pointer too.
bool isOwnedPointer(const clang::RecordDecl &owner, clang::QualType type) {
  const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&owner);
  const clang::ASTContext &context = owner.getASTContext();
  return instance != nullptr &&
         context.hasSameUnqualifiedType(
             context.getBaseElementType(type->getPointeeType()),
             context.getBaseElementType(instance->getTemplateArgs()[0].getAsType()));
}

/// Whether it is an iterator that holds nothing but this pointer to its element.
bool wrapsPointer(const clang::CXXRecordDecl *iterator, clang::QualType type) {
  const clang::QualType pointer = iterator != nullptr && isReserved(*iterator)
                                      ? memberType(*iterator, "pointer")
                                      : clang::QualType();
  return !pointer.isNull() && llvm::hasSingleElement(iterator->fields()) &&
         iterator->getASTContext().hasSameType(iterator->field_begin()->getType(), pointer) &&
         iterator->getASTContext().hasSameType(pointer, type);
}

/// Whether a reverse iterator moves by such a pointer.
bool reversesPointer(const clang::RecordDecl &reverse, clang::QualType type) {
  const clang::QualType inner =
      memberType(llvm::cast<clang::CXXRecordDecl>(reverse), "iterator_type");
  return !inner.isNull() &&
         (inner->isPointerType() || wrapsPointer(inner->getAsCXXRecordDecl(), type));
}

} // namespace

bool hidesMembers(const clang::RecordDecl &record) {
  const auto isWritten = [](const clang::FieldDecl *field) {
    return field->getAccess() == clang::AS_public && !isReserved(*field);
  };
  return record.getName() != "array" &&
         (record.field_empty() || !llvm::all_of(record.fields(), isWritten)) && isLibrarys(record);
}

bool ownsArray(const clang::RecordDecl &library) {
  const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&library);
  return instance != nullptr && library.getName().ends_with("_ptr") &&
         instance->getTemplateArgs()[0].getAsType()->isArrayType();
}

bool isLibraryArray(const clang::FieldDecl &field) {
  return isStandard(field.getParent(), "array");
}

bool isAdaptor(const clang::RecordDecl &library) {
  return isListed(library.getName(), "queue stack priority_queue");
}

bool isLibraryDetail(const clang::RecordDecl &record) {
  return isLibrarys(record) && gettersOf(record) == nullptr && !familyOf(&record);
}

std::optional<llvm::StringRef> libraryFunctionFor(const clang::RecordDecl &library,
                                                  clang::QualType type) {
  if (wrapsPointer(llvm::dyn_cast<clang::CXXRecordDecl>(&library), type))
    return "";
  const Getters *getters = gettersOf(library);
  if (getters == nullptr || type->isFunctionPointerType() || type->isReferenceType())
    return std::nullopt;
  const char *function = type->isPointerType() ? getters->ofPointer : getters->ofInteger;
  if (function == nullptr ||
      (library.getName().ends_with("_ptr") && !isOwnedPointer(library, type)) ||
      (library.getName() == "reverse_iterator" && !reversesPointer(library, type)))
    return std::nullopt;
  return function;
}

} // namespace scevd
