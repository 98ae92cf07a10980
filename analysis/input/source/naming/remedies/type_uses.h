#pragma once

#include <clang/AST/Decl.h>

namespace scevd {

/// Whether each use of an integer variable only sets it or takes its value. Its type then picks no
/// overload, deduces no other type, gives no size, and is not what `printf` was told to expect.
bool onlyValueMatters(const clang::VarDecl &variable, const clang::FunctionDecl &function);

} // namespace scevd
