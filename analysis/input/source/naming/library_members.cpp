#include "analysis/input/source/naming/library_members.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

struct Member {
  /// Separated by blanks. Those that end in `_` are libc++'s, and the rest libstdc++'s.
  llvm::StringLiteral classes;
  llvm::StringLiteral members;
  /// Empty if the object reads as this member, as an iterator does.
  llvm::StringLiteral call;
};

constexpr std::array<Member, 11> known{{
    {"vector", "_M_start __begin_", "data()"},
    {"vector", "_M_finish __end_", "end()"},
    {"basic_string", "_M_p", "data()"},
    {"basic_string", "_M_string_length", "size()"},
    {"basic_string_view span", "_M_str _M_ptr __data_", "data()"},
    {"basic_string_view span initializer_list", "_M_len _M_extent_value __size_", "size()"},
    {"initializer_list", "_M_array __begin_", "begin()"},
    {"list valarray map multimap set multiset unordered_map unordered_multimap unordered_set "
     "unordered_multiset",
     "_M_size _M_node_count _M_element_count", "size()"},
    {"reverse_iterator", "current _M_current __i_", "base()"},
    {"__normal_iterator __wrap_iter", "_M_current __i_", ""},
    {"unique_ptr shared_ptr", "_M_head_impl _M_ptr __ptr_", ""},
}};

bool isListed(llvm::StringRef name, llvm::StringRef list) {
  return llvm::is_contained(llvm::split(list, ' '), name);
}

} // namespace

bool hidesMembers(const clang::RecordDecl &record) {
  return record.getName() == "__normal_iterator" ||
         (record.isInStdNamespace() && !isListed(record.getName(), "pair array"));
}

bool isLibraryArray(const clang::FieldDecl &field) {
  return field.getParent()->isInStdNamespace() && field.getParent()->getName() == "array";
}

std::optional<Path> libraryMember(const clang::RecordDecl &library, llvm::StringRef member,
                                  const Path &object, const std::string &prefix) {
  const auto *found = llvm::find_if(known, [&](const Member &each) {
    return isListed(library.getName(), each.classes) && isListed(member, each.members);
  });
  if (found == known.end() || object.type->isFunctionPointerType())
    return std::nullopt;
  if (found->call.empty())
    return object;
  Path path{prefix + found->call.str(), object.type};
  if (found->call == "end()") {
    path.start = prefix + "data()";
    path.size = prefix + "size()";
  }
  return path;
}

} // namespace scevd
