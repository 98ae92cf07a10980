#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Regex.h>

#include <string>

namespace scevd {

/// LLVM's notation, with each `%name` and `@name` replaced. `wordsFor` gets the sigil too.
inline std::string replaceOperands(llvm::StringRef text,
                                   llvm::function_ref<std::string(llvm::StringRef)> wordsFor) {
  static const llvm::Regex operand("[%@][-a-zA-Z0-9$._]+");
  std::string result;
  llvm::SmallVector<llvm::StringRef, 1> match;
  while (operand.match(text, &match)) {
    result.append(text.begin(), match[0].begin()).append(wordsFor(match[0]));
    text = text.drop_front(match[0].end() - text.begin());
  }
  return result.append(text);
}

} // namespace scevd
