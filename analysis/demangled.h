#pragma once

#include <llvm/Demangle/Demangle.h>

#include <string>

namespace scevd {

/// `ns::Table<int>::sum` for the linkage name of that function. Any other name stays.
inline std::string briefName(std::string_view linkageName) {
  std::string brief;
  return llvm::nonMicrosoftDemangle(linkageName, brief, /*CanHaveLeadingDot=*/true,
                                    /*ParseParams=*/false)
             ? brief
             : std::string(linkageName);
}

/// `ns::Table::sum` for `ns::Table<int>::sum<2>`. A name whose brackets do not pair stays.
inline std::string withoutAnyTemplateArguments(std::string_view name) {
  std::string bare;
  int depth = 0;
  for (const char letter : name) {
    depth += static_cast<int>(letter == '<');
    if (depth == 0)
      bare += letter;
    depth -= static_cast<int>(letter == '>' && depth > 0);
  }
  return depth == 0 ? bare : std::string(name);
}

} // namespace scevd
