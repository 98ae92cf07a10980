#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace scevd {

/// The expression with `*` for each subscript that holds the variable: `rows[*].len`. Nothing if
/// the variable also stands outside them.
std::optional<std::string> overSubscripts(llvm::StringRef expression, llvm::StringRef variable);

/// The same for a pointer that steps through an array: `p->len` becomes `p[*].len`.
std::optional<std::string> overPointer(llvm::StringRef expression, llvm::StringRef pointer);

} // namespace scevd
