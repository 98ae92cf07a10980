#include "analysis/work/names.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

using llvm::StringRef;

bool isInName(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

std::string postfix(const std::string &text) {
  return text.starts_with('*') || text.starts_with('&') ? "(" + text + ")" : text;
}

/// What goes before the name of one of its members.
std::string prefixOf(const std::string &object) {
  if (object == "*this")
    return "";
  return object.starts_with('*') ? postfix(object.substr(1)) + "->" : object + ".";
}

/// Where the word stands for a variable, and not for a member.
std::size_t findVariable(StringRef text, StringRef word, std::size_t from) {
  for (std::size_t at = text.find(word, from); at != StringRef::npos; at = text.find(word, at + 1))
    if ((at == 0 || (!isInName(text[at - 1]) && text[at - 1] != '.' && text[at - 1] != '>')) &&
        (at + word.size() == text.size() || !isInName(text[at + word.size()])))
      return at;
  return StringRef::npos;
}

} // namespace

std::string addressOf(const std::string &object) {
  return object.starts_with('*') ? object.substr(1) : "&" + object;
}

std::string nameAtCaller(const Input &input, llvm::ArrayRef<ObjectName> objects) {
  const ObjectName *object =
      llvm::find_if(objects, [&](const ObjectName &each) { return each.type == input.rootType; });
  if (object == objects.end() || input.root.empty())
    return "";
  std::string text = input.text;
  if (input.root == "*this" && findVariable(text, "this", 0) == StringRef::npos)
    return text.insert(text.find_first_not_of("*(&"), prefixOf(object->text));
  const bool isPointer = input.root.starts_with('*');
  const std::string name = input.root.substr(isPointer ? 1 : 0);
  const std::string access = name + (isPointer ? "->" : ".");
  if (findVariable(text, name, 0) == StringRef::npos)
    return "";
  for (std::size_t at = 0; (at = findVariable(text, name, at)) != StringRef::npos;) {
    std::string with = postfix(isPointer ? addressOf(object->text) : object->text);
    std::size_t length = name.size();
    if (StringRef(text).substr(at).starts_with(access)) {
      with = prefixOf(object->text);
      length = access.size();
    } else if (text == input.root) {
      return object->text;
    }
    text.replace(at, length, with);
    at += with.size();
  }
  return text;
}

std::string nameByOffset(const std::string &pointer, std::int64_t offset, const Input &input) {
  if (input.isCell && !input.isPointer && offset == 0)
    return prefixOf(pointer.starts_with('&') ? pointer.substr(1) : "*" + pointer) + "size()";
  const std::string type = input.isPointer ? "char *"
                                           : (input.variable.isSigned ? "int" : "uint") +
                                                 std::to_string(input.variable.bits) + "_t ";
  return "(*(" + type + "*)" +
         (offset == 0 ? pointer : "((char *)" + pointer + " + " + std::to_string(offset) + ")") +
         ")";
}

} // namespace scevd
