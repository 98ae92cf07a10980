#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace scevd {

/// `list` has a space between each word and the next.
inline bool isListed(llvm::StringRef word, llvm::StringRef list) {
  return llvm::is_contained(llvm::split(list, ' '), word);
}

} // namespace scevd
