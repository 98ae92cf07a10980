#pragma once

namespace clang {
class FunctionDecl;
} // namespace clang

namespace llvm {
class Function;
} // namespace llvm

namespace scevd {

/// Makes a coroutine, as Clang generated it, read as a plain function. Each suspension becomes a
/// call of unknown code, which returns if the coroutine is resumed. An exception that ends the
/// coroutine leaves it, as it would leave a function.
void straightenCoroutine(llvm::Function &function, const clang::FunctionDecl &declaration);

} // namespace scevd
