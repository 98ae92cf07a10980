#include "analysis/input/source/unit/elements.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

bool isPartOfName(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c); }

/// Whether the variable stands there, and not as a member or a part of another name.
bool standsAt(llvm::StringRef expression, std::size_t at, llvm::StringRef variable) {
  const llvm::StringRef before = expression.take_front(at);
  llvm::StringRef after = expression.drop_front(at);
  return after.consume_front(variable) && (after.empty() || !isPartOfName(after.front())) &&
         (before.empty() ||
          (!isPartOfName(before.back()) && !before.ends_with(".") && !before.ends_with("->")));
}

} // namespace

std::optional<std::string> overSubscripts(llvm::StringRef expression, llvm::StringRef variable) {
  std::string text;
  unsigned depth = 0;
  std::size_t subscript = 0;
  bool moves = false;
  for (const auto [at, c] : llvm::enumerate(expression)) {
    if (standsAt(expression, at, variable)) {
      if (depth == 0)
        return std::nullopt;
      moves = true;
    }
    if (c == ']' && --depth == 0 && std::exchange(moves, false))
      text.replace(subscript, std::string::npos, "*");
    text += c;
    if (c == '[' && depth++ == 0)
      subscript = text.size();
  }
  return text;
}

std::optional<std::string> overPointer(llvm::StringRef expression, llvm::StringRef pointer) {
  if (expression == ("*" + pointer).str())
    return (pointer + "[*]").str();
  if (!expression.consume_front(pointer) || !expression.consume_front("->"))
    return std::nullopt;
  const std::optional<std::string> member = overSubscripts(("." + expression).str(), pointer);
  return member ? std::optional(pointer.str() + "[*]" + *member) : std::nullopt;
}

} // namespace scevd
