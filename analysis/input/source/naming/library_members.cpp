#include "analysis/input/source/naming/library_members.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

struct Member {
  /// Separated by blanks. Those that end in `_` are libc++'s, and the rest libstdc++'s.
  llvm::StringLiteral classes;
  llvm::StringLiteral members;
  llvm::StringLiteral function;
};

constexpr std::array<Member, 11> known{{
    {"vector", "_M_start __begin_", "data"},
    {"vector", "_M_finish __end_", "end"},
    {"basic_string", "_M_p", "data"},
    {"basic_string", "_M_string_length", "size"},
    {"basic_string_view span", "_M_str _M_ptr __data_", "data"},
    {"basic_string_view span initializer_list", "_M_len _M_extent_value __size_", "size"},
    {"initializer_list", "_M_array __begin_", "begin"},
    {"list valarray map multimap set multiset unordered_map unordered_multimap unordered_set "
     "unordered_multiset",
     "_M_size _M_node_count _M_element_count", "size"},
    {"reverse_iterator", "current _M_current __i_", "base"},
    {"__normal_iterator __wrap_iter", "_M_current __i_", ""},
    {"unique_ptr shared_ptr", "_M_head_impl _M_ptr __ptr_", ""},
}};

bool isListed(llvm::StringRef name, llvm::StringRef list) {
  return llvm::is_contained(llvm::split(list, ' '), name);
}

/// A user's class is none, whatever its name and its namespace.
bool isLibrarys(const clang::RecordDecl &record) {
  llvm::StringRef outermost;
  for (const clang::DeclContext *scope = record.getParent(); scope != nullptr;
       scope = scope->getParent())
    if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(scope))
      outermost = space->getName();
  const auto *instance = llvm::dyn_cast<clang::CXXRecordDecl>(&record);
  const clang::RecordDecl *pattern =
      instance != nullptr ? instance->getTemplateInstantiationPattern() : nullptr;
  return isListed(outermost, "std __gnu_cxx") &&
         record.getASTContext().getSourceManager().isInSystemHeader(
             (pattern != nullptr ? *pattern : record).getLocation());
}

/// A deleter that is a pointer or a reference is kept in a member of the same name.
bool isOwnedPointer(const clang::RecordDecl &owner, clang::QualType type) {
  const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&owner);
  const clang::ASTContext &context = owner.getASTContext();
  return instance != nullptr && type->isPointerType() &&
         context.hasSameUnqualifiedType(
             context.getBaseElementType(type->getPointeeType()),
             context.getBaseElementType(instance->getTemplateArgs()[0].getAsType()));
}

} // namespace

bool hidesMembers(const clang::RecordDecl &record) {
  return (record.getName() == "__normal_iterator" ||
          (record.isInStdNamespace() && !isListed(record.getName(), "pair array"))) &&
         isLibrarys(record);
}

bool ownsArray(const clang::RecordDecl &library) {
  const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&library);
  return instance != nullptr && library.getName().ends_with("_ptr") &&
         instance->getTemplateArgs()[0].getAsType()->isArrayType();
}

bool isLibraryArray(const clang::FieldDecl &field) {
  const clang::RecordDecl &owner = *field.getParent();
  return owner.getName() == "array" && owner.isInStdNamespace() && isLibrarys(owner);
}

bool isLibraryDetail(const clang::RecordDecl &record) {
  return isLibrarys(record) && llvm::none_of(known, [&](const Member &each) {
           return isListed(record.getName(), each.classes) && !each.classes.starts_with("__");
         });
}

std::optional<llvm::StringRef> libraryFunctionFor(const clang::RecordDecl &library,
                                                  llvm::StringRef member, clang::QualType type) {
  const auto *found = llvm::find_if(known, [&](const Member &each) {
    return isListed(library.getName(), each.classes) && isListed(member, each.members);
  });
  if (found == known.end() || type->isFunctionPointerType() ||
      (library.getName().ends_with("_ptr") && !isOwnedPointer(library, type)))
    return std::nullopt;
  return found->function;
}

} // namespace scevd
